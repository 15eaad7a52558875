import { type BytePath, childPath, closeFd, isFile, isFolder, lastName, parentPath, type Stat } from "@paddock/sys";
import {
  type IsIgnored,
  isRegenerated,
  isUntouched,
  liveVersion,
  packedVersion,
  reasonFor,
  sameVersion,
  type Tree,
  type Version,
  walk,
} from "@paddock/tree";
import type { Fork } from "./fork.ts";
import { ignoredInFork } from "./fork-ignores.ts";
import { dotGit } from "./history.ts";
import type { Manifest } from "./manifest.ts";
import { isDotGit, mustNotTravel } from "./withheld.ts";

/** A fork as it is now, against its base. */
export interface Scan {
  /** All but what is ignored or withheld. */
  tree: Tree;
  /** The paths whose file or link differs from the base's. */
  differing: Set<BytePath>;
  /** New and ignored. A folder stands for all that it holds. */
  ignored: Tree;
  withheld: BytePath[];
  unreadable: BytePath[];
  /** Whether a path is, or is in, an unreadable one, so that nothing is known of it. */
  isHidden(path: BytePath): boolean;
  /** Whether a path is in a folder that git ignores and tools make again. */
  isDisposable(path: BytePath, isFolder: boolean): boolean;
}

export function baseVersion(fork: Fork, { entries }: Manifest, path: BytePath): Version | undefined {
  const entry = entries.get(path);
  return entry && !isFolder(entry) ? packedVersion(fork.packs, entry) : undefined;
}

export function forkVersion(fork: Fork, { tree }: Pick<Scan, "tree">, path: BytePath): Version | undefined {
  const stat = tree.get(path);
  return stat && !isFolder(stat) ? liveVersion(fork.root, path, stat) : undefined;
}

function disposableTest(isIgnored: IsIgnored): Scan["isDisposable"] {
  const test = (folder: BytePath): boolean =>
    folder !== "" &&
    // Some of these folders are ignored from within, by a .gitignore of their own.
    ((isRegenerated(lastName(folder)) && isIgnored(childPath(folder, "any name"), false)) || test(parentPath(folder)));
  return (path, folder) => test(folder ? path : parentPath(path));
}

/** Reads the bytes of only those files whose ctime or inode has moved. `known` paths are never ignored. */
export function scanFork(fork: Fork, manifest: Manifest, known: ReadonlySet<BytePath>): Scan {
  const { root } = fork;
  const isIgnored = ignoredInFork(fork);
  const gitFolders = new Set(fork.record.repositories.map(dotGit));
  const [ignored, withheld, touched] = [new Map() as Tree, [] as BytePath[], [] as BytePath[]];

  function chooseNew(path: BytePath, stat: Stat): boolean {
    const folder = isFolder(stat);
    if (gitFolders.has(path) && folder) return false;
    if (isDotGit(lastName(path))) withheld.push(path);
    else if (!known.has(path) && isIgnored(path, folder)) ignored.set(path, stat);
    else if (!folder && mustNotTravel(path, (other) => root.stat(other) !== undefined)) withheld.push(path);
    else return true;
    return false;
  }

  const { tree, skipped } = walk(root, {
    choose(path, stat) {
      const was = manifest.entries.get(path);
      const isNew = !was || isFolder(was) !== isFolder(stat);
      if (isNew && !chooseNew(path, stat)) return false;
      if (!isFolder(stat) && (isNew || !isUntouched(was, stat))) touched.push(path);
      return true;
    },
  });

  const unreadable = skipped.filter(({ reason }) => reason === "unreadable").map(({ path }) => path);
  const differing = new Set<BytePath>();
  for (const path of touched) {
    const stat = tree.get(path);
    try {
      if (!stat) continue;
      if (isFile(stat)) closeFd(root.openFile(path).fd);
    } catch (error) {
      if (reasonFor(error) === "unreadable") unreadable.push(path);
      tree.delete(path);
      continue;
    }
    if (!sameVersion(baseVersion(fork, manifest, path), liveVersion(root, path, stat))) differing.add(path);
  }
  const isHidden = hiddenTest(unreadable);
  manifest.entries.forEach((was, path) => {
    const now = tree.get(path);
    if (!isFolder(was) && (!now || isFolder(now)) && !isHidden(path)) differing.add(path);
  });
  return { tree, differing, ignored, withheld, unreadable, isHidden, isDisposable: disposableTest(isIgnored) };
}

function hiddenTest(unreadable: BytePath[]): Scan["isHidden"] {
  const paths = new Set(unreadable);
  const isHidden = (path: BytePath): boolean => path !== "" && (paths.has(path) || isHidden(parentPath(path)));
  return isHidden;
}
