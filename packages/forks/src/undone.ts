import { objectsBetween } from "@paddock/gitdir";
import { blobId, fateOfLines } from "@paddock/patch";
import { type BytePath, DENIED, unless } from "@paddock/sys";
import { type Books, editsInSource, settledVersion, sourceVersion } from "./arrival.ts";
import { type GitView, idsOf } from "./git-view.ts";
import { baseVersion } from "./scan.ts";

/** Files whose changes were taken, and are no longer all in the source's files. */
export interface Undone {
  /** Some edit is back as it was. */
  reverted: BytePath[];
  /** Some line that was added has been changed or removed. It may be an improvement, or another attempt's work. */
  overwritten: BytePath[];
}

export function undoneInSource(books: Books, paths: Iterable<BytePath>): Undone {
  const undone: Undone = { reverted: [], overwritten: [] };
  for (const path of paths) {
    const [from, to] = [baseVersion(books.fork, books.manifest, path), settledVersion(books, path)];
    const { absent, colliding } = editsInSource(books, path, from, to);
    if (absent > 0) undone.reverted.push(path);
    if (absent > 0 || colliding === 0 || !to) continue;
    const fate = unless(DENIED, () => fateOfLines(from, to, sourceVersion(books, path)));
    if (!fate || fate.kept < fate.added) undone.overwritten.push(path);
  }
  return undone;
}

/** Leaves out the files whose taken version the source has committed or stashed, on whichever branch. */
export function lessCommitted(books: Books, undone: Undone, { git, start, source, hash }: GitView): Undone {
  const objects = objectsBetween(git, idsOf(source), idsOf(start));
  const isLost = (path: BytePath) => !objects.has(blobId(settledVersion(books, path), hash));
  return { reverted: undone.reverted.filter(isLost), overwritten: undone.overwritten.filter(isLost) };
}
