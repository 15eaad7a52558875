import { type BytePath, DENIED, isFolder, isWithin, parentPath, spellingTest, unless, withinAny } from "@paddock/sys";
import { type Change, inWalkOrder, liveVersion, sameVersion, walk } from "@paddock/tree";
import { type Books, editsInSource, isWhole, settle, sourceStatOf, sourceVersion } from "./arrival.ts";
import type { Fork } from "./fork.ts";
import { keptVersion, readLedger, saveIfPossible } from "./ledger.ts";
import { type Manifest, readGeneration, readManifest } from "./manifest.ts";
import { restingFiles } from "./resting.ts";
import { baseVersion, forkVersion, isHidden, type Scan, scanFork } from "./scan.ts";
import type { ScanOptions } from "./scan-plan.ts";
import { type Undone, undoneInSource } from "./undone.ts";

export interface ForkChange extends Change {
  /** Differs whenever `before` does, and is had without reading it. */
  since: string;
}

export interface FindOptions extends ScanOptions {
  /** Everything since the fork was made, and not only what the source has yet to take. */
  all?: boolean;
}

export interface Found extends Undone {
  /** In the order of a walk. */
  changes: ForkChange[];
  /** Changes that the source holds, though the ledger does not know it. */
  arrived: ForkChange[];
  /** Whether the fork differs from its base at all, taken or not. */
  differs: boolean;
  /** New files that git ignores, and that neither tools make again nor the source has. */
  ignored: BytePath[];
  /** New paths that may not travel in a patch: see `mustNotTravel`. */
  withheld: BytePath[];
  unreadable: BytePath[];
}

const manifests = new WeakMap<Fork, Manifest>();

/** It is read once for each generation. */
export function manifestOf(fork: Fork): Manifest {
  const known = manifests.get(fork);
  const manifest =
    known && known.generation === readGeneration(fork.baseFolder) ? known : readManifest(fork.baseFolder);
  if (!known) fork.closeWithIt({ close: () => manifests.delete(fork) });
  manifests.set(fork, manifest);
  return manifest;
}

/** The manifest and the ledger, brought up to what the source shows. The caller has the turn. */
export function openBooks(fork: Fork): Books {
  const manifest = manifestOf(fork);
  const books = { fork, manifest, ledger: readLedger(fork, manifest.generation), sourceStat: sourceStatOf(fork) };
  if (settle(books)) saveIfPossible(fork, books.ledger);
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

function changeIn(
  books: Books,
  path: BytePath,
  all: boolean,
  isSpelledSo: (path: BytePath) => boolean,
  found = forkVersion(books.fork, path),
): ForkChange {
  const { fork, manifest, ledger } = books;
  const taken = all ? undefined : ledger.taken.get(path);
  return {
    path,
    before: taken === undefined ? baseVersion(fork, manifest, path) : keptVersion(fork, taken),
    after: found && isSpelledSo(path) ? found : undefined,
    since: taken === undefined ? fork.record.created : JSON.stringify(taken),
  };
}

export function compareFork(books: Books, options: FindOptions): Found & { scan: Scan } {
  const { fork, manifest, ledger } = books;
  const { all = false, within = [""], most } = options;
  const known = new Set<BytePath>();
  for (const [file, version] of ledger.taken) {
    for (let path = file; version && path && !known.has(path); path = parentPath(path)) known.add(path);
  }
  const taken = [...ledger.taken.keys()].filter(withinAny(within));
  const resting = restingFiles(books, taken);
  const scan = scanFork(fork, manifest, { known, resting }, options);
  const stirred = all ? [] : taken.filter((path) => !resting.has(path));
  const suspects = [...scan.differing].filter((path) => all || !ledger.taken.has(path)).concat(stirred);
  const isSpelledSo = spellingTest(fork.root);
  const [changes, arrived]: [ForkChange[], ForkChange[]] = [[], []];
  for (const path of suspects.sort(inWalkOrder)) {
    if (changes.length === most) break;
    if (isHidden(scan, path)) continue;
    const change = changeIn(books, path, all, isSpelledSo, scan.versions.get(path));
    const { before, after } = change;
    if (!(before || after) || (!all && ledger.taken.has(path) && sameVersion(before, after))) continue;
    (all || !isWhole(editsInSource(books, path, before, after)) ? changes : arrived).push(change);
  }
  return {
    changes,
    arrived,
    differs: scan.differing.size > 0,
    ignored: ignoredWork(books, scan),
    withheld: scan.withheld,
    // What the fork has itself undone is nothing that the source could lack.
    ...undoneInSource(
      books,
      stirred.filter((path) => scan.differing.has(path)),
    ),
    unreadable: [...scan.unreadable],
    scan,
  };
}

/** What the source has not taken from a fork yet. With `most`, finding nothing does not show that there is nothing. */
export const findChanges = (fork: Fork, options: FindOptions = {}): Found =>
  fork.inTurn(() => compareFork(openBooks(fork), options));

/** One that `findChanges` has found, as it is now. */
export const changeAt = (fork: Fork, path: BytePath, { all = false } = {}): ForkChange =>
  fork.inTurn(() => changeIn(openBooks(fork), path, all, spellingTest(fork.root)));

/** Whether the fork began with a path or has handed it over, though it may be gone by now. */
export function pathsKnownTo(fork: Fork): (path: BytePath) => boolean {
  let books: Books | undefined;
  return (top) => {
    books ??= fork.inTurn(() => openBooks(fork));
    return books.manifest.get(top) !== undefined || [...books.ledger.taken.keys()].some((path) => isWithin(path, top));
  };
}
