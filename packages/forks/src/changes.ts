import { type BytePath, DENIED, isFolder, parentPath, spellingTest, unless } from "@paddock/sys";
import { type Change, inWalkOrder, liveVersion, sameVersion, type Tree, walk } from "@paddock/tree";
import { type Books, editsInSource, isWhole, settle, settledVersion, sourceStatOf, sourceVersion } from "./arrival.ts";
import type { Fork } from "./fork.ts";
import { readLedger, writeLedger } from "./ledger.ts";
import { type Manifest, readGeneration, readManifest } from "./manifest.ts";
import { baseVersion, forkVersion, isHidden, type Scan, scanFork } from "./scan.ts";
import { type Undone, undoneInSource } from "./undone.ts";

export interface Found extends Undone {
  /** In the order of a walk. */
  changes: Change[];
  /** Whether the fork differs from its base at all, taken or not. */
  differs: boolean;
  /** New files that git ignores, and that neither tools make again nor the source has. */
  ignored: BytePath[];
  /** New paths that may not travel in a patch: see `mustNotTravel`. */
  withheld: BytePath[];
  unreadable: BytePath[];
}

export const CANNOT_WRITE = [...DENIED, "EROFS", "ENOSPC", "EDQUOT"];

const manifests = new WeakMap<Fork, Manifest>();

/** It is read once for each generation. */
export function manifestOf(fork: Fork): Manifest {
  const known = manifests.get(fork);
  const manifest =
    known && known.generation === readGeneration(fork.baseFolder) ? known : readManifest(fork.baseFolder);
  manifests.set(fork, manifest);
  return manifest;
}

/** The manifest and the ledger, brought up to what the source shows. The caller has the turn. */
export function openBooks(fork: Fork): Books {
  const manifest = manifestOf(fork);
  const books = { fork, manifest, ledger: readLedger(fork, manifest.generation), sourceStat: sourceStatOf(fork) };
  // What cannot be saved now is found again next time.
  if (settle(books)) unless(CANNOT_WRITE, () => writeLedger(fork, books.ledger));
  return books;
}

function ignoredWork(books: Books, scan: Scan): BytePath[] {
  const { fork } = books;
  const work: BytePath[] = [];
  const isInSource = (path: BytePath, stat: { mode: number; size: number }) =>
    sameVersion(sourceVersion(books, path), liveVersion(fork.root, path, stat));
  for (const [from, top] of scan.ignored) {
    if (scan.isDisposable(from, isFolder(top))) continue;
    const { tree, skipped } = walk(fork.root, {
      from,
      choose: (path, stat) => !isFolder(stat) || !scan.isDisposable(path, true),
    });
    for (const [path, stat] of tree)
      if (!isFolder(stat) && !unless(DENIED, () => isInSource(path, stat))) work.push(path);
    for (const { path, reason } of skipped) if (reason === "unreadable") work.push(path);
  }
  return work;
}

const earlierVersion = (books: Books, path: BytePath, all: boolean) =>
  all ? baseVersion(books.fork, books.manifest, path) : settledVersion(books, path);

export function compareFork(books: Books, all: boolean, stats?: Tree, most = Infinity): Found & { scan: Scan } {
  const { fork, manifest, ledger } = books;
  const known = new Set<BytePath>();
  for (const [file, version] of ledger.taken) {
    for (let path = file; version && path && !known.has(path); path = parentPath(path)) known.add(path);
  }
  const scan = scanFork(fork, manifest, known, stats, most);
  const isSpelledSo = spellingTest(fork.root);
  const changes: Change[] = [];
  for (const path of [...new Set([...scan.differing, ...(all ? [] : ledger.taken.keys())])].sort(inWalkOrder)) {
    if (changes.length === most) break;
    if (isHidden(scan, path)) continue;
    const before = earlierVersion(books, path, all);
    const found = forkVersion(fork, path);
    const after = found && isSpelledSo(path) ? found : undefined;
    const isTaken = () =>
      (ledger.taken.has(path) && sameVersion(before, after)) || isWhole(editsInSource(books, path, before, after));
    if ((before || after) && (all || !isTaken())) changes.push({ path, before, after });
  }
  return {
    changes,
    differs: scan.differing.size > 0,
    ignored: ignoredWork(books, scan),
    withheld: scan.withheld,
    // What the fork has itself undone is nothing that the source could lack.
    ...undoneInSource(books, all ? [] : [...ledger.taken.keys()].filter((path) => scan.differing.has(path))),
    unreadable: [...scan.unreadable],
    scan,
  };
}

/** What the source has not taken from a fork yet or, with `all`, everything since the fork was made. */
export const findChanges = (fork: Fork, { all = false } = {}): Found =>
  fork.inTurn(() => compareFork(openBooks(fork), all));

/** Up to `most` of those changes, for a first look. Finding none does not show that there are none. */
export const someChanges = (fork: Fork, most: number, { all = false } = {}): Change[] =>
  fork.inTurn(() => compareFork(openBooks(fork), all, undefined, most).changes);

/** One that `findChanges` has found, as it is now. */
export function changeAt(fork: Fork, path: BytePath, { all = false } = {}): Change {
  const before = fork.inTurn(() => earlierVersion(openBooks(fork), path, all));
  const found = forkVersion(fork, path);
  return { path, before, after: found && spellingTest(fork.root)(path) ? found : undefined };
}
