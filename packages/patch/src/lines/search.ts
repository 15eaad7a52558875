import { diffArrays } from "diff";
import { findAnchors } from "./anchors.ts";

/** Told that `length` items are alike from these places on. */
export type OnMatch = (oldAt: number, freshAt: number, length: number) => void;

// The library's search takes time by the square of the edits, so longer scripts are cut at anchors first.
const MAX_EDITS = 200;
// It also makes several copies of what it is given.
const MAX_LENGTH = 40_000;
const MAX_DEPTH = 6;
// Where every line repeats, as in a table of few values, a run of lines may still be unique.
const ANCHOR_WIDTHS = [1, 6, 32];

/** Finds what two sequences have in common: the most there is where they are close, and much of it where not. */
export function findMatches(old: Int32Array, fresh: Int32Array, onMatch: OnMatch): void {
  function searchExactly(oldAt: number, oldEnd: number, freshAt: number, freshEnd: number): boolean {
    if (oldEnd - oldAt > MAX_LENGTH || Math.abs(oldEnd - oldAt - (freshEnd - freshAt)) > MAX_EDITS) return false;
    const parts = diffArrays(listOf(old, oldAt, oldEnd), listOf(fresh, freshAt, freshEnd), {
      maxEditLength: MAX_EDITS,
    });
    for (const { added, removed, count } of parts ?? []) {
      if (!added && !removed) onMatch(oldAt, freshAt, count);
      if (!added) oldAt += count;
      if (!removed) freshAt += count;
    }
    return parts !== undefined;
  }

  function searchInSlices(oldAt: number, oldLength: number, freshAt: number, freshLength: number): void {
    const length = oldLength + freshLength;
    const slices = Math.ceil(length / (length > MAX_LENGTH ? MAX_LENGTH / 2 : MAX_EDITS / 2));
    const oldCut = (slice: number) => oldAt + Math.floor((oldLength * slice) / slices);
    const freshCut = (slice: number) => freshAt + Math.floor((freshLength * slice) / slices);
    for (let at = 0; at < slices; at++) search(oldCut(at), oldCut(at + 1), freshCut(at), freshCut(at + 1), MAX_DEPTH);
  }

  function search(oldAt: number, oldEnd: number, freshAt: number, freshEnd: number, depth: number): void {
    while (oldAt < oldEnd && freshAt < freshEnd && old[oldAt] === fresh[freshAt]) onMatch(oldAt++, freshAt++, 1);
    while (oldAt < oldEnd && freshAt < freshEnd && old[oldEnd - 1] === fresh[freshEnd - 1]) {
      onMatch(--oldEnd, --freshEnd, 1);
    }
    if (oldAt === oldEnd || freshAt === freshEnd || searchExactly(oldAt, oldEnd, freshAt, freshEnd)) return;
    for (const width of depth < MAX_DEPTH ? ANCHOR_WIDTHS : []) {
      const anchors = findAnchors(old.subarray(oldAt, oldEnd), fresh.subarray(freshAt, freshEnd), width);
      if (anchors.old.length === 0) continue;
      let [oldFrom, freshFrom] = [oldAt, freshAt];
      for (let at = 0; at < anchors.old.length; at++) {
        const oldAnchor = oldAt + (anchors.old[at] as number);
        const freshAnchor = freshAt + (anchors.fresh[at] as number);
        search(oldFrom, oldAnchor, freshFrom, freshAnchor, depth + 1);
        onMatch(oldAnchor, freshAnchor, 1);
        oldFrom = oldAnchor + 1;
        freshFrom = freshAnchor + 1;
      }
      search(oldFrom, oldEnd, freshFrom, freshEnd, depth + 1);
      return;
    }
    searchInSlices(oldAt, oldEnd - oldAt, freshAt, freshEnd - freshAt);
  }

  search(0, old.length, 0, fresh.length, 0);
}

function listOf(items: Int32Array, from: number, to: number): number[] {
  const list = new Array<number>(to - from);
  for (let at = from; at < to; at++) list[at - from] = items[at] as number;
  return list;
}
