import { commonEnds } from "../lines/edits.ts";
import { NEWLINE, sliceLines, type Text } from "../lines/text.ts";
import { bytesOf, findRegions, type Region } from "./regions.ts";

const RETURN = 13;

/** Both sides of a collision between markers, with the lines that they share at either end left outside. */
function markedConflict({ ours, theirs }: Region): Buffer[] {
  const [head, tail] = commonEnds(ours, theirs);
  const firstLine = sliceLines(ours.text.count > 0 ? ours.text : theirs.text, 0, 1);
  const lineEnd = firstLine.at(-2) === RETURN ? "\r\n" : "\n";
  const marker = (text: string) => Buffer.from(text + lineEnd);
  const [ourLines, theirLines] = [ours, theirs].map(({ text, from, to }) => {
    const lines = sliceLines(text, from + head, to - tail);
    return lines.length === 0 || lines.at(-1) === NEWLINE ? [lines] : [lines, marker("")];
  }) as [Buffer[], Buffer[]];
  return [
    sliceLines(ours.text, ours.from, ours.from + head),
    marker("<<<<<<< source"),
    ...ourLines,
    marker("======="),
    ...theirLines,
    marker(">>>>>>> fork"),
    sliceLines(ours.text, ours.to - tail, ours.to),
  ];
}

/** Our text with their edits made in it. */
export function mergeText(base: Text, ours: Text, theirs: Text): { bytes: Buffer; conflicts: number } {
  // Pages that are never written cost nothing. Only markers can outgrow this.
  let merged = Buffer.allocUnsafe(ours.bytes.length + theirs.bytes.length);
  let [length, conflicts, ourLine] = [0, 0, 0];
  function append(bytes: Buffer): void {
    if (length + bytes.length > merged.length) merged = Buffer.concat([merged], 2 * (length + bytes.length));
    length += bytes.copy(merged, length);
  }
  for (const region of findRegions(base, ours, theirs)) {
    if (region.standing === "present") continue;
    append(sliceLines(ours, ourLine, region.ours.from));
    ourLine = region.ours.to;
    if (region.standing === "colliding") conflicts++;
    for (const part of region.standing === "absent" ? [bytesOf(region.theirs)] : markedConflict(region)) append(part);
  }
  append(sliceLines(ours, ourLine, ours.count));
  return { bytes: merged.subarray(0, length), conflicts };
}
