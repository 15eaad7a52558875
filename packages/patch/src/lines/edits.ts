import { makeRoom } from "../memory.ts";
import { numberLines, type Stretch } from "./numbering.ts";
import { findMatches } from "./search.ts";
import { type Side, slideRuns } from "./slide.ts";
import { startOf, type Text } from "./text.ts";

/** The old lines `from` up to `to` give way to the fresh lines `freshFrom` up to `freshTo`. */
export interface Edit {
  from: number;
  to: number;
  freshFrom: number;
  freshTo: number;
}

/** Lines of the common ends that stay in play, as room for an edit to slide in. */
const MARGIN = 40;
/** From this many lines on, the tables of one stage are worth freeing before the next. */
const LONG = 200_000;
const TABLE_BYTES_PER_LINE = 20;

/** The largest count up to `most` for which the lines from each smaller count up to it are alike. */
function countAlike(most: number, areAlike: (from: number, to: number) => boolean): number {
  let low = 0;
  for (let high = most; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (areAlike(low, middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** How many lines two stretches share at their start, and how many more at their end. */
export function commonEnds(a: Stretch, b: Stretch): [number, number] {
  function areAlike(aLine: number, bLine: number, count: number): boolean {
    const [aEnd, bEnd] = [startOf(a.text, aLine + count), startOf(b.text, bLine + count)];
    return a.text.bytes.compare(b.text.bytes, startOf(b.text, bLine), bEnd, startOf(a.text, aLine), aEnd) === 0;
  }
  const most = Math.min(a.to - a.from, b.to - b.from);
  const head = countAlike(most, (from, to) => areAlike(a.from + from, b.from + from, to - from));
  return [head, countAlike(most - head, (from, to) => areAlike(a.to - to, b.to - to, to - from))];
}

function sideOf({ text, from }: Stretch, numbers: Int32Array): Side {
  const isBlank = (line: number) =>
    startOf(text, from + line + 1) - startOf(text, from + line) <= 2 &&
    (text.bytes[startOf(text, from + line)] as number) <= 32;
  return { numbers, kept: new Uint8Array(numbers.length), isBlank };
}

/** The lines of a side that the other has too. No others can match, so the search is spared them. */
function sharedLines({ numbers }: Side, other: Side): { places: Int32Array; numbers: Int32Array } {
  const isShared = new Uint8Array(numbers.length + other.numbers.length);
  for (let at = 0; at < other.numbers.length; at++) isShared[other.numbers[at] as number] = 1;
  const [places, shared] = [new Int32Array(numbers.length), new Int32Array(numbers.length)];
  let count = 0;
  for (let at = 0; at < numbers.length; at++) {
    if (!isShared[numbers[at] as number]) continue;
    places[count] = at;
    shared[count++] = numbers[at] as number;
  }
  return { places, numbers: shared.subarray(0, count) };
}

function markKept(old: Side, fresh: Side): void {
  const [oldShared, freshShared] = [sharedLines(old, fresh), sharedLines(fresh, old)];
  findMatches(oldShared.numbers, freshShared.numbers, (oldAt, freshAt, length) => {
    for (let step = 0; step < length; step++) {
      old.kept[oldShared.places[oldAt + step] as number] = 1;
      fresh.kept[freshShared.places[freshAt + step] as number] = 1;
    }
  });
  slideRuns(old, fresh);
  slideRuns(fresh, old);
}

/** The edits that turn one text into another, in order, with a kept line between any two. */
export function findEdits(oldText: Text, freshText: Text): Edit[] {
  const ends = commonEnds(
    { text: oldText, from: 0, to: oldText.count },
    { text: freshText, from: 0, to: freshText.count },
  );
  const [head, tail] = [Math.max(ends[0] - MARGIN, 0), Math.max(ends[1] - MARGIN, 0)];
  const oldPart = { text: oldText, from: head, to: oldText.count - tail };
  const freshPart = { text: freshText, from: head, to: freshText.count - tail };
  if (oldText.count === 0 || freshText.count === 0) {
    return oldText.count === freshText.count ? [] : [{ from: 0, to: oldPart.to, freshFrom: 0, freshTo: freshPart.to }];
  }
  const numbers = numberLines(oldPart, freshPart);
  const [old, fresh] = [sideOf(oldPart, numbers[0]), sideOf(freshPart, numbers[1])];
  const lines = numbers[0].length + numbers[1].length;
  if (lines > LONG) makeRoom(lines * TABLE_BYTES_PER_LINE);
  markKept(old, fresh);
  if (lines > LONG) makeRoom(lines * TABLE_BYTES_PER_LINE);

  const edits: Edit[] = [];
  for (let oldAt = 0, freshAt = 0; oldAt < old.kept.length || freshAt < fresh.kept.length; oldAt++, freshAt++) {
    if (old.kept[oldAt] && fresh.kept[freshAt]) continue;
    const from = head + oldAt;
    const freshFrom = head + freshAt;
    while (oldAt < old.kept.length && !old.kept[oldAt]) oldAt++;
    while (freshAt < fresh.kept.length && !fresh.kept[freshAt]) freshAt++;
    edits.push({ from, to: head + oldAt, freshFrom, freshTo: head + freshAt });
  }
  return edits;
}
