import { Failure, t } from "@paddock/cli";
import {
  type BytePath,
  childPath,
  DENIED,
  type Folder,
  hasCode,
  isFile,
  isFolder,
  isLink,
  MISSING,
  type Stat,
  toText,
} from "@paddock/sys";

/** Folders, files and links by path. The root is "", and a folder comes just before what it holds. */
export type Tree<Entry = Stat> = Map<BytePath, Entry>;

export interface Skipped {
  path: BytePath;
  /** "special" is a socket, a FIFO or a device. */
  reason: "special" | "unreadable" | "vanished";
}

export interface WalkOptions {
  /** False leaves an entry out, with all that is below it. */
  choose?: (path: BytePath, stat: Stat) => boolean;
  /** The names in a folder, where the caller can tell that they are as it last saw them. */
  knownNames?: (path: BytePath, stat: Stat) => BytePath[] | undefined;
  /** Stands in for the stat of an entry, where the caller knows enough without one. */
  knownStat?: (path: BytePath) => Stat | undefined;
  /** Hears of each entry as it joins the tree. */
  onEntry?: (path: BytePath, stat: Stat) => void;
  /** Where to start, if not at the root. Paths stay relative to the root. */
  from?: BytePath;
}

/** Each level holds a descriptor open. */
export const MAX_DEPTH = 500;

/** Why an entry could not be read, where that is the entry's own fault. Any other error is thrown again. */
export function reasonFor(error: unknown): Skipped["reason"] {
  if (hasCode(error, ...DENIED)) return "unreadable";
  if (hasCode(error, ...MISSING, "ENXIO", "EINVAL")) return "vanished";
  throw error;
}

/** Lists a tree without following a link or opening a file. A folder that cannot be read is skipped whole. */
export function walk(root: Folder, options: WalkOptions = {}): { tree: Tree; skipped: Skipped[] } {
  const { choose, knownNames, knownStat, onEntry, from = "" } = options;
  const tree: Tree = new Map();
  const skipped: Skipped[] = [];

  function visit(path: BytePath, depth: number): void {
    let names: BytePath[] | undefined;
    try {
      const stat = knownStat?.(path) ?? root.stat(path);
      if (!stat) return void (depth > 0 && skipped.push({ path, reason: "vanished" }));
      if (depth > 0 && choose && !choose(path, stat)) return;
      if (isFolder(stat)) names = knownNames?.(path, stat) ?? root.list(path);
      else if (!isFile(stat) && !isLink(stat)) return void skipped.push({ path, reason: "special" });
      tree.set(path, stat);
      onEntry?.(path, stat);
    } catch (error) {
      if (path === "") throw error;
      skipped.push({ path, reason: reasonFor(error) });
    }
    if (!names) return;
    if (depth >= MAX_DEPTH) {
      const top = root.nameOf(path.slice(0, path.indexOf("/")));
      throw new Failure(top, t`holds folders nested more than ${MAX_DEPTH} deep`, t`remove them or move them up`);
    }
    for (const name of names) visit(childPath(path, name), depth + 1);
  }

  visit(from, 0);
  return { tree, skipped };
}

/** For a job that is of no use unless it is whole. */
export function refuseUnreadable(root: string, skipped: readonly Skipped[]): void {
  const unreadable = skipped.find(({ reason }) => reason === "unreadable");
  if (unreadable) throw new Failure(`${root}/${toText(unreadable.path)}`, t`permission denied`);
}

const SLASH = 47;

/** Orders paths as a walk meets them. */
export function inWalkOrder(a: BytePath, b: BytePath): number {
  const shared = Math.min(a.length, b.length);
  for (let at = 0; at < shared; at++) {
    const left = a.charCodeAt(at);
    const right = b.charCodeAt(at);
    if (left !== right) return left === SLASH ? -1 : right === SLASH ? 1 : left - right;
  }
  return a.length - b.length;
}

type Marked = { ctime: number; inode: number };

// A program can set mtime back, but not ctime.
export const isUntouched = (was: Marked, now: Marked): boolean => was.ctime === now.ctime && was.inode === now.inode;
