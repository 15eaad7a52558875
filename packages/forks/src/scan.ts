import { Failure } from "@paddock/cli";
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
import {
  bytesVersion,
  isUntouched,
  liveVersion,
  reasonFor,
  sameVersion,
  type Tree,
  type Version,
  walk,
  wholeBytes,
} from "@paddock/tree";
import { contentsOf } from "./contents.ts";
import { disposableTest } from "./disposable.ts";
import type { Fork } from "./fork.ts";
import { ignoredInFork } from "./fork-ignores.ts";
import { dotGit } from "./history.ts";
import type { Manifest } from "./manifest.ts";
import { GONE, planScan, type ScanOptions } from "./scan-plan.ts";
import { isDotGit, mustNotTravel } from "./withheld.ts";

/** A fork as it is now, against its base. */
export interface Scan {
  /** The paths whose file or link differs from the base's. */
  differing: Set<BytePath>;
  /** The fork's side of many of those. Small files are in memory, up to a limit, and need not be opened again. */
  versions: Map<BytePath, Version>;
  /** What the base does not have, or has as another kind of thing, less what is ignored or withheld. */
  added: Tree;
  /** New and ignored. A folder stands for all that it holds. */
  ignored: Tree;
  withheld: BytePath[];
  unreadable: Set<BytePath>;
  /** Whether a path is in a folder that git ignores and tools make again. */
  isDisposable(path: BytePath, isFolder: boolean): boolean;
}

const [LARGEST_KEPT, MOST_KEPT] = [2 ** 16, 2 ** 24];

/** A file that a running agent has just cut short is left for whoever reads it later. */
function readNow(version: Version): Version {
  try {
    return bytesVersion(version.mode, wholeBytes(version));
  } catch (error) {
    if (error instanceof Failure) return version;
    throw error;
  }
}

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
    versions: new Map(),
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

  let room = MOST_KEPT;
  function compare(path: BytePath, stat: Stat): void {
    try {
      let version = liveVersion(root, path, stat);
      const isKept = stat.size > 0 && stat.size <= Math.min(room, LARGEST_KEPT);
      // One that cannot be read is found now, rather than in the middle of a patch.
      if (isKept) version = readNow(version);
      else if (isFile(stat)) closeFd(root.openFile(path).fd);
      if (sameVersion(baseVersion(fork, manifest, path), version)) return;
      scan.differing.add(path);
      scan.versions.set(path, version);
      if (isKept) room -= stat.size;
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
  for (let place = 0; place < plan.length && touched.size < 4 * most; place++) {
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
