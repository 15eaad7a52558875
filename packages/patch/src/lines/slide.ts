/** One side of a comparison: the numbers of its lines, and a 1 for each that the other side shares. */
export interface Side {
  numbers: Int32Array;
  kept: Uint8Array;
  isBlank(line: number): boolean;
}

/** For each gap between the kept lines of a side, whether it holds changed lines. */
function filledGaps({ kept }: Side): Uint8Array {
  const gaps = new Uint8Array(kept.length + 1);
  for (let line = 0, gap = 0; line < kept.length; line++) {
    if (kept[line]) gap++;
    else gaps[gap] = 1;
  }
  return gaps;
}

/**
 * A run of changed lines whose first line equals the line after it could as well stand one lower. This gives
 * each run one place, whatever the search found, so that a merge knows the same edit on both sides: facing a
 * change on the other side, or else ending in a blank line, or else as low as it goes.
 */
export function slideRuns(side: Side, other: Side): void {
  const { numbers, kept } = side;
  const facing = filledGaps(other);
  let [start, end, gap] = [0, 0, 0];

  function slideUp(): boolean {
    if (start === 0 || numbers[start - 1] !== numbers[end - 1]) return false;
    kept[--start] = 0;
    kept[--end] = 1;
    gap--;
    while (start > 0 && !kept[start - 1]) start--;
    return true;
  }

  function slideDown(): boolean {
    if (end === kept.length || numbers[start] !== numbers[end]) return false;
    kept[start++] = 1;
    kept[end++] = 0;
    gap++;
    while (end < kept.length && !kept[end]) end++;
    return true;
  }

  while (end < kept.length) {
    if (kept[end]) {
      end++;
      gap++;
      continue;
    }
    for (start = end; end < kept.length && !kept[end]; ) end++;
    let bestEnd = end;
    // A run that meets another joins it, and the longer run may go further.
    for (let length = 0; length !== end - start; ) {
      length = end - start;
      while (slideUp());
      let bestRank = 0;
      do {
        const rank = facing[gap] ? 2 : side.isBlank(end - 1) ? 1 : 0;
        if (rank < bestRank) continue;
        bestRank = rank;
        bestEnd = end;
      } while (slideDown());
    }
    while (end > bestEnd && slideUp());
  }
}
