import {
  type BytePath,
  closeFd,
  type Folder,
  isFile,
  isFolder,
  isLink,
  lastName,
  parentPath,
  type Stat,
} from "@paddock/sys";
import { type Change, liveVersion, sameVersion, type Version } from "./version.ts";
import { walk } from "./walk.ts";

const isSameInode = (a: Stat | undefined, b: Stat | undefined): boolean =>
  a !== undefined && a.inode === b?.inode && a.device === b.device;

const isVersioned = (stat: Stat | undefined): stat is Stat => stat !== undefined && (isFile(stat) || isLink(stat));

/** Fails now where the file cannot be read, rather than in the middle of the patch. */
function readableVersion(root: Folder, path: BytePath, stat: Stat): Version {
  if (isFile(stat)) closeFd(root.openFile(path).fd);
  return liveVersion(root, path, stat);
}

/**
 * The differences between two folders, less `.git`, and less either one where it lies inside the other.
 * What `isWanted` refuses is not looked at, nor is anything below it.
 */
export function compareFolders(old: Folder, fresh: Folder, isWanted = (_path: BytePath) => true) {
  const changes: Change[] = [];
  const unreadable = new Set<BytePath>();

  /** Keeps no record of a file, so memory grows only with the changes. */
  function eachFile(root: Folder, otherRoot: Folder, visit: (path: BytePath, stat: Stat) => void): void {
    const otherTop = otherRoot.stat("");
    function choose(path: BytePath, stat: Stat): boolean {
      if (lastName(path) === ".git" || !isWanted(path)) return false;
      if (isVersioned(stat)) visit(path, stat);
      return isFolder(stat) && !isSameInode(stat, otherTop);
    }
    for (const { path, reason } of walk(root, { choose }).skipped) if (reason === "unreadable") unreadable.add(path);
  }

  eachFile(fresh, old, (path, stat) => {
    const was = old.stat(path);
    if (isSameInode(was, stat)) return;
    if (isVersioned(was) && sameVersion(liveVersion(old, path, was), liveVersion(fresh, path, stat))) return;
    const before = isVersioned(was) ? readableVersion(old, path, was) : undefined;
    changes.push({ path, before, after: readableVersion(fresh, path, stat) });
  });
  eachFile(old, fresh, (path, stat) => {
    if (!isVersioned(fresh.stat(path)))
      changes.push({ path, before: readableVersion(old, path, stat), after: undefined });
  });
  const isNamedAbove = (path: BytePath): boolean =>
    path !== "" && (unreadable.has(parentPath(path)) || isNamedAbove(parentPath(path)));
  return { changes, unreadable: [...unreadable].filter((path) => !isNamedAbove(path)) };
}
