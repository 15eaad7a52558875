import { hashOf, ignoreRulesOf, parseConfig, readIndex } from "@paddock/gitdir";
import { type BytePath, childPath, type Folder, parentPath, readFile } from "@paddock/sys";

/** Tells which files of a fork git tracks, in the fork's own repository or in one below it. */
export function trackedIn(root: Folder): (path: BytePath, isNew: boolean) => boolean {
  const indexes = new Map<BytePath, Set<BytePath>>();

  function pathsOf(workTree: BytePath): Set<BytePath> {
    const paths =
      indexes.get(workTree) ??
      root.openFolder(childPath(workTree, ".git")).use((gitDir) => {
        const index = readIndex(gitDir, hashOf(parseConfig(readFile(gitDir, "config") ?? Buffer.alloc(0), "")));
        return new Set([...(index?.paths ?? []), ...(index?.sharedPaths ?? [])]);
      });
    indexes.set(workTree, paths);
    return paths;
  }

  return (path, isNew) => {
    let workTree = parentPath(path);
    while (workTree && !root.stat(`${workTree}/.git`)) workTree = parentPath(workTree);
    try {
      if (!pathsOf(workTree).has(path.slice(workTree ? workTree.length + 1 : 0))) return false;
      // A new file that is ignored would stay out of the patch, where the user could see it.
      return !(isNew && ignoreRulesOf(root)(path, false));
    } catch {
      return false; // The index is the command's own, and need not make sense.
    }
  };
}
