/**
 * Returns a function that takes a stream's chunks, and calls `take` with each whole frame. `sizeOf` reads the size
 * of a frame from its first four bytes, and throws to refuse it.
 */
export function splitFrames(sizeOf: (bytes: Buffer) => number, take: (frame: Buffer) => void): (chunk: Buffer) => void {
  let held: Buffer[] = [];
  let heldSize = 0;
  let wanted = 4;
  return (chunk) => {
    held.push(chunk);
    heldSize += chunk.length;
    if (heldSize < wanted) return;
    let rest = held.length === 1 ? chunk : Buffer.concat(held);
    for (;;) {
      wanted = rest.length < 4 ? 4 : sizeOf(rest);
      if (rest.length < wanted) break;
      take(rest.subarray(0, wanted));
      rest = rest.subarray(wanted);
    }
    held = rest.length > 0 ? [rest] : [];
    heldSize = rest.length;
  };
}
