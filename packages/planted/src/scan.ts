import { type BytePath, type Folder, isFolder, isLink, lastName, parentPath, type Stat } from "@paddock/sys";
import { isUntouched, MAX_DEPTH, type Tree, walk } from "@paddock/tree";

import { agentNames } from "./agent-spots.ts";
import { GIT_FOLDER_MARKS } from "./git-spots.ts";

/** The shape of a writable folder: its folders and links, and the names by which git and agents find code. */
export interface Scan {
  tree: Tree;
  /** When it began, in microseconds. */
  time: number;
  /** Folders that look like the base of a fork. */
  bases: BytePath[];
  tooDeep: BytePath[];
  /** Folders that could not be listed, though the user could change that. */
  locked: BytePath[];
  /** What could not be read, or vanished meanwhile. */
  missed: BytePath[];
}

export interface ScanOptions {
  /** A folder that has not changed since is not listed again. */
  since?: Scan | undefined;
  /** Gives the user back the right to list each folder of theirs. Git needs less than that to find a hook. */
  unlock?: boolean;
  /** The bases that are not entered. By default, none is. */
  knownBases?: readonly BytePath[];
  /** The names in a folder that need a look, where the caller knows them. */
  namesIn?: ((path: BytePath, stat: Stat) => BytePath[] | undefined) | undefined;
  /** With this, plain files are looked at too. */
  onEntry?: (path: BytePath, stat: Stat) => void;
}

export const markNames = (): string[] => [".git", ...GIT_FOLDER_MARKS, ...agentNames()];

// Letter case is ignored throughout, because some file systems ignore it.
export function markTest(): (name: BytePath) => boolean {
  const marks = new Set(markNames());
  const initials = new Set([...marks].flatMap((name) => [name.charAt(0), name.charAt(0).toUpperCase()]));
  return (name) => initials.has(name.charAt(0)) && marks.has(name.toLowerCase());
}

const BASE = /^\..+\.base$/is;

/** A ctime within a tick of the file system's clock may hide a later change. One with a fraction shows a fine clock. */
const [COARSE_TICK, FINE_TICK] = [2e6, 5e4];
export const isSettled = ({ ctime }: { ctime: number }, time: number): boolean =>
  ctime < time - (ctime % 1e4 === 0 ? COARSE_TICK : FINE_TICK);

const isMine = (stat: Stat): boolean => stat.owner === process.geteuid?.();

function namesSeenBy({ tree }: Scan): Map<BytePath, BytePath[]> {
  const names = new Map<BytePath, BytePath[]>();
  for (const [path, stat] of tree) {
    if (isFolder(stat)) names.set(path, []);
    if (path) names.get(parentPath(path))?.push(lastName(path));
  }
  return names;
}

export const emptyScan = (): Scan => ({
  tree: new Map(),
  time: Date.now() * 1000,
  bases: [],
  tooDeep: [],
  locked: [],
  missed: [],
});

export function scanFolder(root: Folder, { since, unlock, knownBases, namesIn, onEntry }: ScanOptions = {}): Scan {
  const scan = emptyScan();
  const isMark = markTest();
  const earlierNames = since && namesSeenBy(since);

  function choose(path: BytePath, stat: Stat): boolean {
    onEntry?.(path, stat);
    const name = lastName(path);
    if (isFolder(stat) || isLink(stat)) {
      const isTooDeep = path.length > MAX_DEPTH && path.split("/").length >= MAX_DEPTH;
      if (isTooDeep) scan.tooDeep.push(path);
      else if (BASE.test(name)) scan.bases.push(path);
      return !isTooDeep;
    }
    return isMark(name);
  }

  function knownNames(path: BytePath, stat: Stat): BytePath[] | undefined {
    if (path && BASE.test(lastName(path)) && (!knownBases || knownBases.includes(path))) return [];
    const was = since?.tree.get(path);
    const isSame = since && was && isUntouched(was, stat) && isSettled(was, since.time);
    if ((stat.mode & 0o500) === 0o500 || !isMine(stat)) {
      return (
        (isSame ? earlierNames?.get(path) : namesIn?.(path, stat)) ?? root.list(path, onEntry ? undefined : isMark)
      );
    }
    const mayHaveChanged = !isSame || stat.mode & 0o100;
    if (unlock && mayHaveChanged) return void root.chmod(path, stat.mode | 0o500);
    scan.locked.push(path);
    return [];
  }

  const found = walk(root, { choose, knownNames });
  // Git takes anything that it may execute for a folder of refs, a FIFO included.
  for (const { path, reason } of found.skipped) {
    const stat = reason === "special" ? root.stat(path) : undefined;
    if (stat) found.tree.set(path, stat);
    else scan.missed.push(path);
  }
  return { ...scan, tree: found.tree };
}
