import {
  type BytePath,
  childPath,
  closeFd,
  isFile,
  isFolder,
  isLink,
  lastName,
  parentPath,
  type Stat,
} from "@paddock/sys";
import { isUntouched, liveVersion, reasonFor, sameVersion, type Tree, type Version, walk } from "@paddock/tree";
import { contentsOf } from "./contents.ts";
import { disposableTest } from "./disposable.ts";
import type { Fork } from "./fork.ts";
import { ignoredInFork } from "./fork-ignores.ts";
import { dotGit } from "./history.ts";
import type { Manifest } from "./manifest.ts";
import { isDotGit, mustNotTravel } from "./withheld.ts";

/** A fork as it is now, against its base. */
export interface Scan {
  /** The paths whose file or link differs from the base's. */
  differing: Set<BytePath>;
  /** What the base does not have, or has as another kind of thing, less what is ignored or withheld. */
  added: Tree;
  /** New and ignored. A folder stands for all that it holds. */
  ignored: Tree;
  withheld: BytePath[];
  unreadable: Set<BytePath>;
  /** Whether a path is in a folder that git ignores and tools make again. */
  isDisposable(path: BytePath, isFolder: boolean): boolean;
}

/** What is to be done for an entry of the manifest, if anything. */
const [LOOK, GONE] = [1, 2];

export function baseVersion(fork: Fork, manifest: Manifest, path: BytePath): Version | undefined {
  const entry = manifest.get(path);
  return entry && !isFolder(entry) ? contentsOf(fork, entry) : undefined;
}

export function forkVersion(fork: Fork, path: BytePath): Version | undefined {
  const stat = fork.root.stat(path);
  return stat && (isFile(stat) || isLink(stat)) ? liveVersion(fork.root, path, stat) : undefined;
}

/** Whether a path is, or is in, an unreadable one, so that nothing is known of it. */
export const isHidden = (scan: Scan, path: BytePath): boolean =>
  path !== "" && (scan.unreadable.has(path) || isHidden(scan, parentPath(path)));

export interface ScanOptions {
  /** Only these paths, and what is below them, are sure to be looked at. */
  within?: readonly BytePath[] | undefined;
  /** Is filled with the stat of each path of the manifest. */
  stats?: Tree | undefined;
  /** No file is read once this many differ. */
  most?: number;
}

/** `LOOK` for each entry that may have changed. */
function planScan({ root }: Fork, manifest: Manifest, { within = [""], stats }: ScanOptions): Uint8Array {
  const { paths } = manifest;
  const plan = new Uint8Array(paths.length).fill(stats ? LOOK : 0);
  for (const top of stats ? [] : within) {
    const start = paths.placeOf(top);
    if (start >= 0) for (const place of manifest.touchedIn(root, start, paths.endOf(start))) plan[place] = LOOK;
    for (let above = top; above !== ""; ) {
      above = parentPath(above);
      const place = paths.placeOf(above);
      if (place >= 0) plan[place] = LOOK;
    }
  }
  return plan;
}

/**
 * Takes one stat of each path in the manifest, and lists or reads just those whose ctime or inode has moved.
 * `known` paths are never ignored, and `resting` ones differ without being read.
 */
export function scanFork(
  fork: Fork,
  manifest: Manifest,
  { known, resting }: Record<"known" | "resting", ReadonlySet<BytePath>>,
  options: ScanOptions,
): Scan {
  const { stats, most = Infinity } = options;
  const { root } = fork;
  const isIgnored = ignoredInFork(fork);
  const gitFolders = new Set(fork.record.repositories.map(dotGit));
  const scan: Scan = {
    differing: new Set(),
    added: new Map(),
    ignored: new Map(),
    withheld: [],
    unreadable: new Set(),
    isDisposable: disposableTest(root, isIgnored),
  };

  function choose(path: BytePath, stat: Stat): boolean {
    const folder = isFolder(stat);
    if (gitFolders.has(path) && folder) return false;
    if (isDotGit(lastName(path))) scan.withheld.push(path);
    else if (!known.has(path) && isIgnored(path, folder)) scan.ignored.set(path, stat);
    else if (!folder && mustNotTravel(path, (other) => root.stat(other) !== undefined)) scan.withheld.push(path);
    else return true;
    return false;
  }

  function giveUp(path: BytePath, error: unknown): void {
    if (path === "") throw error;
    if (reasonFor(error) === "unreadable" && !isHidden(scan, path)) scan.unreadable.add(path);
  }

  function compare(path: BytePath, stat: Stat): void {
    try {
      const base = baseVersion(fork, manifest, path);
      const isRead = base !== undefined && base.size === stat.size && base.mode === stat.mode && stat.size > 0;
      // One that cannot be read is found now, rather than in the middle of a patch.
      if (isFile(stat) && !isRead) closeFd(root.openFile(path).fd);
      if (!sameVersion(base, liveVersion(root, path, stat))) scan.differing.add(path);
    } catch (error) {
      // The base's own files going missing is no fault of this one.
      if ((error as NodeJS.ErrnoException).path !== root.nameOf(path)) throw error;
      giveUp(path, error);
    }
  }

  function addNew(from: BytePath): void {
    const top = root.stat(from);
    if (!top || !choose(from, top)) return;
    const { tree, skipped } = walk(root, { from, choose });
    for (const { path, reason } of skipped) if (reason === "unreadable") scan.unreadable.add(path);
    for (const [path, stat] of tree) scan.added.set(path, stat);
  }

  const { paths } = manifest;
  const plan = planScan(fork, manifest, options);

  /** Goes through a folder's names in step with the manifest's. */
  function compareNames(place: number, folder: BytePath): void {
    const [names, end] = [root.list(folder), paths.endOf(place)];
    let next = 0;
    const addUpTo = (limit?: BytePath) => {
      while (next < names.length && (limit === undefined || (names[next] as BytePath) < limit)) {
        addNew(childPath(folder, names[next++] as BytePath));
      }
    };
    for (let child = place + 1, after: number; child < end; child = after) {
      after = paths.endOf(child);
      const name = lastName(paths.at(child));
      if (names[next] !== name) addUpTo(name);
      if (names[next] === name) next++;
      // Where case does not count, a name that was changed only in case still answers to the old one.
      else plan.fill(GONE, child, after);
    }
    addUpTo();
  }

  const touched: Tree = new Map();
  for (let place = 0; place < plan.length; place++) {
    if (plan[place] === 0) continue;
    const [path, was] = [paths.at(place), manifest.at(place)];
    try {
      const now = plan[place] === GONE ? undefined : root.stat(path);
      if (now) stats?.set(path, now);
      // Some disks have no true ctime, and size and mode cost nothing to compare.
      if (now && isUntouched(was, now) && was.mode === now.mode && (was.size === now.size || isFolder(now))) continue;
      if (now && isFolder(was) && isFolder(now)) compareNames(place, path);
      else if (now && !isFolder(was) && (isFile(now) || isLink(now))) touched.set(path, now);
      else {
        if (!isFolder(was)) scan.differing.add(path);
        if (now) addNew(path);
      }
    } catch (error) {
      giveUp(path, error);
    }
  }
  for (const found of [touched, scan.added]) {
    for (const [path, stat] of found) {
      if (resting.has(path)) scan.differing.add(path);
      else if (!isFolder(stat) && scan.differing.size < most) compare(path, stat);
    }
  }
  return scan;
}
