import { type Folder, isFolder, makeFolders, removeTree, type Stat, temporaryName, unless } from "@paddock/sys";
import { restoreFolders, type Tree } from "@paddock/tree";
import type { Fork } from "./fork.ts";
import { dotGit } from "./history.ts";
import type { RefreshPlan } from "./refresh-plan.ts";
import type { Scan } from "./scan.ts";
import type { Job, Staged } from "./stage.ts";

const holdsFolder = (stat: Stat | undefined): boolean => stat !== undefined && isFolder(stat);

/** Each file is replaced in one step, so after a kill each is the fork's or the source's, and neither is new work. */
export function moveIn(fork: Fork, scratch: Folder, scan: Scan, plan: RefreshPlan, job: Job, staged: Staged): void {
  const { root } = fork;
  const wanted = job.selection.tree;
  for (const [path, stat] of scan.tree) if (isFolder(stat) && !(stat.mode & 0o200)) root.chmod(path, stat.mode | 0o700);
  for (const path of scan.unreadable) removeTree(root, path);
  for (const repository of fork.record.repositories) {
    if (!job.repositories.some(({ path }) => path === repository.path)) removeTree(root, dotGit(repository));
  }
  for (const path of plan.remove) {
    // A folder stays as long as it holds ignored files.
    if (holdsFolder(scan.tree.get(path))) unless(["ENOTEMPTY", "EEXIST"], () => root.rmdir(path));
    else removeTree(root, path);
  }
  for (const [path, stat] of wanted) {
    if (!isFolder(stat) || holdsFolder(root.stat(path))) continue;
    removeTree(root, path);
    makeFolders(root, path);
  }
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
  for (const repository of job.repositories) {
    if (root.stat(dotGit(repository))) root.rename(dotGit(repository), scratch, temporaryName());
    scratch.rename(dotGit(repository), root, dotGit(repository));
  }
}

/** Gives folders the source's modes and times, where they have others. */
export function matchFolders(root: Folder, wanted: Tree): void {
  const differing = [...wanted].filter(([path, theirs]) => {
    const ours = isFolder(theirs) ? root.stat(path) : undefined;
    return ours && (ours.mode !== theirs.mode || ours.mtime !== theirs.mtime);
  });
  restoreFolders(root, differing);
}
