import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { Failure, t } from "@paddock/cli";
import {
  type BytePath,
  childPath,
  Folder,
  hasCode,
  isFolder,
  MISSING,
  makeFolders,
  parentPath,
  removeTree,
  temporaryName,
  timedName,
  toText,
  unless,
} from "@paddock/sys";
import { isUntouched, putVersion, readState, type Version, walk, writeState } from "@paddock/tree";
import { type Finding, readable } from "./findings.ts";

const SHELVES = "set-aside";
const LIST = "list.json";
const FORMAT = 1;
const RENAMED = /(^|\/)set-aside\.paddock-[\w-]+\.tmp$/;

interface Item {
  path: BytePath;
  /** What cannot be copied gets a name beside its own that nothing looks for. */
  renamed?: BytePath;
  /** There was room neither for a copy nor for another name. */
  isLost?: boolean;
  /** What stands in its place, so that later work there is not overwritten. */
  left?: { ctime: number; inode: number };
}

/** What was taken out of one folder after one run. */
export interface SetAside {
  /** For `accept`. Undefined where not even the list could be saved. */
  name: string | undefined;
  root: string;
  /** The folder that holds the files, under their paths in `root`. */
  files: string;
  paths: BytePath[];
  /** What had to be removed instead. */
  lost: BytePath[];
  /** What is still armed, and why. */
  failures: { path: BytePath; error: unknown }[];
}

/** Whether `action` went through. The disk may be full, and that must not keep anything armed. */
function succeeds(action: () => void): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

/** Undefined for what has been renamed before, and still cannot be copied. */
function disarm(root: Folder, finding: Finding, keep: (version: Version) => void): Item | undefined {
  const { path, replacement, isScratch } = finding;
  const parent = root.stat(parentPath(path));
  if (parent && (parent.mode & 0o700) !== 0o700) root.chmod(parentPath(path), parent.mode | 0o700);
  const item: Item = { path };
  const stat = root.stat(path);
  const planted = stat && readable(root, path, stat);
  if (stat && !(planted && (isScratch || succeeds(() => keep(planted))))) {
    if (RENAMED.test(path)) return undefined;
    const renamed = childPath(parentPath(path), `set-aside${temporaryName()}`);
    try {
      root.rename(path, root, renamed);
      item.renamed = renamed;
    } catch (error) {
      // On a full disk even a new name may not fit.
      if (!hasCode(error, "ENOSPC", "EDQUOT") || isFolder(stat)) throw error;
      root.unlink(path);
      item.isLost = true;
    }
  } else if (stat && !(replacement && succeeds(() => putVersion(root, path, replacement)))) root.unlink(path);
  if (replacement && !root.stat(path)) putVersion(root, path, replacement);
  const left = root.stat(path);
  return left ? { ...item, left: { ctime: left.ctime, inode: left.inode } } : item;
}

/** Makes each finding inert, and keeps what the run wrote. Undefined where there is nothing to tell. */
export function setAside(state: Folder, root: Folder, findings: readonly Finding[]): SetAside | undefined {
  const name = timedName(basename(root.path), (taken) => state.stat(`${SHELVES}/${taken}`) !== undefined);
  const shelf = `${SHELVES}/${name}`;
  const items: Item[] = [];
  const lost: BytePath[] = [];
  const failures: SetAside["failures"] = [];
  for (const finding of findings) {
    try {
      const item = disarm(root, finding, (version) => putVersion(state, `${shelf}/files/${finding.path}`, version));
      if (item?.isLost) lost.push(item.path);
      else if (item && !finding.isScratch) items.push(item);
    } catch (error) {
      failures.push({ path: finding.path, error });
    }
  }
  if (items.length + lost.length + failures.length === 0) return undefined;
  const isListed = succeeds(() => {
    makeFolders(state, shelf);
    writeState(state, `${shelf}/${LIST}`, FORMAT, { root: root.path, rows: items });
  });
  const paths = items.map(({ path }) => path);
  return {
    name: isListed ? name : undefined,
    root: root.path,
    files: state.nameOf(`${shelf}/files`),
    paths,
    lost,
    failures,
  };
}

function putBack(shelf: Folder, root: Folder, { path, renamed }: Item): void {
  const stat = shelf.stat(`files/${path}`);
  const version = stat && readable(shelf, `files/${path}`, stat);
  const there = root.stat(path);
  if (there && (isFolder(there) || !version)) removeTree(root, path);
  if (renamed) root.rename(renamed, root, path);
  else if (version) putVersion(root, path, version);
}

/** Puts back what was set aside under `name`, as the run left it. */
export function accept(statePath: string, name: string): { root: string; paths: BytePath[] } {
  const path = join(statePath, SHELVES, basename(name));
  const list = unless(MISSING, () =>
    Folder.with(path, (shelf) => readState<{ root: string; rows: Item[] }>(shelf, LIST, FORMAT)),
  );
  if (!list)
    throw new Failure(name, t`nothing is set aside under this name`, t`see what is: ls ${join(statePath, SHELVES)}`);
  if (!existsSync(list.root))
    throw new Failure(list.root, t`is gone`, t`take what you want by hand, from ${path}/files`);
  Folder.with(list.root, (root) => {
    const paths = new Set(list.rows.map((item) => item.path));
    const holdsOnlyItems = (from: BytePath) =>
      [...walk(root, { from }).tree].every(([path, stat]) => isFolder(stat) || paths.has(path));
    const isAsLeft = ({ path, left }: Item) => {
      const now = root.stat(path);
      return !now || (isFolder(now) ? holdsOnlyItems(path) : left !== undefined && isUntouched(left, now));
    };
    const changed = list.rows.find((item) => !isAsLeft(item));
    if (changed) {
      const step = t`take what you want of it by hand, from ${path}/files/${toText(changed.path)}`;
      throw new Failure(root.nameOf(changed.path), t`has changed since the run`, step);
    }
    Folder.with(path, (shelf) => {
      for (const item of list.rows.toReversed()) putBack(shelf, root, item);
    });
  });
  Folder.with(statePath, (state) => removeTree(state, `${SHELVES}/${basename(name)}`));
  return { root: list.root, paths: list.rows.map((item) => item.path) };
}
