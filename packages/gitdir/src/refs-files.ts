import { type Folder, isFile, makeFolders, parentPath, readFile, replaceFile, withFd, writeAll } from "@paddock/sys";
import { liveVersion, refuseUnreadable, sameBytes, type Tree, walk } from "@paddock/tree";
import { formatConfig, type Setting } from "./config.ts";
import { configForReading } from "./config-for-copy.ts";

// Loose refs come before packed-refs, because git packs a ref before it deletes the loose one.
const PLACES = ["HEAD", "refs", "reftable", "packed-refs", "logs/refs/stash", "shallow"];

/** The regular files that say where a repository's refs and stashes point. */
function refsFiles(gitDir: Folder): Tree {
  const files: Tree = new Map();
  for (const from of PLACES) {
    const { tree, skipped } = walk(gitDir, { from });
    refuseUnreadable(gitDir.path, skipped);
    for (const [path, stat] of tree) if (isFile(stat) && !path.endsWith(".lock")) files.set(path, stat);
  }
  return files;
}

/** Completes a folder of refs, so that git may be run in it. */
export function makeReadable(gitDir: Folder, config: readonly Setting[]): void {
  for (const name of ["refs", "objects"]) makeFolders(gitDir, name);
  replaceFile(gitDir, "config", formatConfig(configForReading(config)));
}

/** Fills the empty folder `to` with the refs of a git folder, whoever wrote them, and a configuration of ours. */
export function copyRefs(from: Folder, to: Folder, config: readonly Setting[]): void {
  for (const path of refsFiles(from).keys()) {
    const bytes = readFile(from, path);
    if (!bytes) continue;
    makeFolders(to, parentPath(path));
    withFd(to.createFile(path), (fd) => writeAll(fd, bytes));
  }
  makeReadable(to, config);
}

/** Whether two git folders hold the same refs, file for file. False says nothing: refs may only have been packed. */
export function sameRefsFiles(a: Folder, b: Folder): boolean {
  const [ours, theirs] = [refsFiles(a), refsFiles(b)];
  if (ours.size !== theirs.size) return false;
  return [...ours].every(([path, stat]) => {
    const other = theirs.get(path);
    return other !== undefined && sameBytes(liveVersion(a, path, stat), liveVersion(b, path, other));
  });
}
