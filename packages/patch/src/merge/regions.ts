import { type Edit, findEdits } from "../lines/edits.ts";
import type { Stretch } from "../lines/numbering.ts";
import { sliceLines, type Text } from "../lines/text.ts";

/** How an edit of theirs stands in ours: made already, yet to be made, or in the way of one of ours. */
export type Standing = "present" | "absent" | "colliding";

/** A part of the base that they changed, as each side now has it. */
export interface Region {
  standing: Standing;
  /** How many of their edits lie in it. */
  edits: number;
  ours: Stretch;
  theirs: Stretch;
}

export const bytesOf = ({ text, from, to }: Stretch): Buffer => sliceLines(text, from, to);

/** Goes through one side's edits, and tells where a line of the base has moved to by then. */
function cursorOn(edits: Edit[]) {
  const cursor = {
    taken: 0,
    shift: 0,
    next: () => edits[cursor.taken]?.from ?? Number.POSITIVE_INFINITY,
    /** Passes the next edit, and returns its end in the base. */
    take(): number {
      const { to, freshTo } = edits[cursor.taken++] as Edit;
      cursor.shift = freshTo - to;
      return to;
    },
  };
  return cursor;
}

const INTACT_CONTEXT = 2;

/**
 * Asked about their edits in order, tells whether ours has the result of each, and the lines around it. Where lines
 * repeat, our own edits can bend the comparison with the base, so that an edit which we have seems to collide.
 */
function intactTest(theirText: Text, ourText: Text): (theirs: Edit) => boolean {
  let edits: Edit[] | undefined;
  let passed = 0;
  return ({ freshFrom: from, freshTo: to }) => {
    edits ??= findEdits(theirText, ourText);
    while (passed < edits.length && (edits[passed] as Edit).to <= from - INTACT_CONTEXT) passed++;
    return passed === edits.length || (edits[passed] as Edit).from >= to + INTACT_CONTEXT;
  };
}

/** The regions that they changed, in order. As in git, edits with no kept line between them share a region. */
export function* findRegions(base: Text, ourText: Text, theirText: Text): Generator<Region> {
  const our = cursorOn(findEdits(base, ourText));
  const theirEdits = findEdits(base, theirText);
  const their = cursorOn(theirEdits);
  const isIntact = intactTest(theirText, ourText);
  while (Number.isFinite(their.next())) {
    let end = Math.min(our.next(), their.next());
    const [ourFrom, theirFrom] = [end + our.shift, end + their.shift];
    const [ourTaken, theirTaken] = [our.taken, their.taken];
    while (Math.min(our.next(), their.next()) <= end) end = Math.max(end, (our.next() <= end ? our : their).take());
    if (their.taken === theirTaken) continue;
    const ours = { text: ourText, from: ourFrom, to: end + our.shift };
    const theirs = { text: theirText, from: theirFrom, to: end + their.shift };
    const isPresent = () =>
      bytesOf(ours).equals(bytesOf(theirs)) || theirEdits.slice(theirTaken, their.taken).every(isIntact);
    const standing = our.taken === ourTaken ? "absent" : isPresent() ? "present" : "colliding";
    yield { standing, edits: their.taken - theirTaken, ours, theirs };
  }
}
