import { type BytePath, DENIED, isFile, MISSING, type Stat, spellingTest, unless } from "@paddock/sys";
import { liveVersion, sameVersion } from "@paddock/tree";
import { type Books, sourceVersion } from "./arrival.ts";
import { keptVersion, saveIfPossible } from "./ledger.ts";
import { baseVersion } from "./scan.ts";

/** A write through mmap can leave ctime alone until writeback, and a coarse clock can hide a second edit. */
const SETTLING_MS = 60_000;

/**
 * Those of the taken `paths` that are still the same in the fork and the source, and unlike the base. Showing that
 * takes four reads, so the ledger keeps the stats of both files once they have been left alone for a while.
 */
export function restingFiles(books: Books, paths: readonly BytePath[]): Set<BytePath> {
  const { fork, manifest, ledger } = books;
  const isSpelledSo = spellingTest(fork.root);
  const doubtfulFrom = (Date.now() - SETTLING_MS) * 1000;
  const isSettled = (stat: Stat | undefined): stat is Stat => !!stat && isFile(stat) && stat.ctime < doubtfulFrom;
  let isNews = false;

  function isResting(path: BytePath): boolean {
    const ours = books.sourceStat(path);
    const theirs = isSettled(ours) ? fork.root.stat(path) : undefined;
    if (!ours || !isSettled(theirs) || !isSpelledSo(path)) return false;
    const marks = [ours, theirs].map((one) => [one.ctime, one.inode, one.mtime, one.size, one.mode]).join();
    if (ledger.resting.get(path) === marks) return true;
    const taken = keptVersion(fork, ledger.taken.get(path) ?? null);
    const isAlike =
      sameVersion(taken, sourceVersion(books, path)) && sameVersion(taken, liveVersion(fork.root, path, theirs));
    if (!isAlike || sameVersion(taken, baseVersion(fork, manifest, path))) return false;
    ledger.resting.set(path, marks);
    isNews = true;
    return true;
  }

  const resting = new Set(paths.filter((path) => unless([...DENIED, ...MISSING], () => isResting(path))));
  if (isNews) saveIfPossible(fork, ledger);
  return resting;
}
