import {
  type BytePath,
  childPath,
  type Folder,
  isFolder,
  makeFolders,
  parentPath,
  removeTree,
  type Stat,
  temporaryName,
  unless,
} from "@paddock/sys";
import { isUntouched, restoreFolders, type Tree } from "@paddock/tree";
import type { Books } from "./arrival.ts";
import type { Fork } from "./fork.ts";
import { dotGit } from "./history.ts";
import type { RefreshPlan } from "./refresh-plan.ts";
import type { Scan } from "./scan.ts";
import type { Staged } from "./stage.ts";

const holdsFolder = (stat: Stat | undefined): boolean => stat !== undefined && isFolder(stat);

/** Each file is replaced in one step, so after a kill each is the fork's or the source's, and neither is new work. */
export function moveIn(
  fork: Fork,
  scratch: Folder,
  scan: Scan,
  present: Tree,
  plan: RefreshPlan,
  staged: Staged,
): void {
  const { root } = fork;
  const wanted = staged.selection.tree;
  present.forEach((stat, path) => {
    if (isFolder(stat) && !(stat.mode & 0o200)) root.chmod(path, stat.mode | 0o700);
  });
  for (const path of scan.unreadable) removeTree(root, path);
  for (const repository of fork.record.repositories) {
    if (!staged.repositories.some(({ path }) => path === repository.path)) removeTree(root, dotGit(repository));
  }
  for (const path of plan.remove) {
    // A folder stays as long as it holds ignored files.
    if (holdsFolder(present.get(path))) unless(["ENOTEMPTY", "EEXIST"], () => root.rmdir(path));
    else removeTree(root, path);
  }
  wanted.forEach((stat, path) => {
    if (!isFolder(stat) || holdsFolder(root.stat(path))) return;
    removeTree(root, path);
    makeFolders(root, path);
  });
  for (const path of plan.copy.keys()) {
    const copy = staged.copied.get(path);
    if (!copy || holdsFolder(root.stat(path))) removeTree(root, path);
    if (!copy) continue;
    // With its old time, make would take an output that was built from the fork's version for up to date.
    if (scan.ignored.size > 0) scratch.setTime(path, { mtime: Date.now() * 1000 });
    scratch.rename(path, root, path);
    const { ctime, ctimeRest, mtime, mtimeRest } = root.stat(path) as Stat;
    Object.assign(copy, { ctime, ctimeRest, mtime, mtimeRest });
  }
  for (const repository of staged.repositories) {
    if (root.stat(dotGit(repository))) root.rename(dotGit(repository), scratch, temporaryName());
    scratch.rename(dotGit(repository), root, dotGit(repository));
  }
}

/** Gives folders the source's modes and times, where they have others. Returns those that hold just what is wanted. */
export function matchFolders({ fork, manifest }: Books, plan: RefreshPlan, wanted: Tree, files: Tree<unknown>): Tree {
  const { root } = fork;
  const gitFolders = new Set(fork.record.repositories.map(dotGit));
  const folders: [BytePath, Stat][] = [];
  wanted.forEach((stat, path) => void (isFolder(stat) && folders.push([path, stat])));
  // A folder that could not be removed leaves its parent untouched, yet with a name too many.
  const leftBehind = new Set(plan.remove.map(parentPath));
  const exact: Tree = new Map();
  for (const [path, theirs] of folders.reverse()) {
    let ours = root.stat(path) as Stat;
    const was = manifest.get(path);
    const isExpected = (child: BytePath) => files.has(child) || holdsFolder(wanted.get(child)) || gitFolders.has(child);
    const isUnvisited = was && isUntouched(was, ours) && !leftBehind.has(path);
    if (ours.mode !== theirs.mode || ours.mtime !== theirs.mtime) {
      restoreFolders(root, [[path, theirs]]);
      ours = root.stat(path) as Stat;
    }
    if (isUnvisited || root.list(path).every((name) => isExpected(childPath(path, name)))) exact.set(path, ours);
  }
  return exact;
}
