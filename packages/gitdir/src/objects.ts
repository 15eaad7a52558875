import { join, resolve } from "node:path";
import { Failure, t } from "@paddock/cli";
import { type BytePath, Folder, isFile, isFolder, MISSING, makeFolders, parentPath, unless } from "@paddock/sys";
import { copyTree, refuseUnreadable, type Tree, walk } from "@paddock/tree";
import { readSmallFile, realPath } from "./repository.ts";

/** How deep git follows alternates. */
const MAX_ALTERNATE_DEPTH = 5;
const ROUNDS = 5;

/** Files whose names stand for their contents: loose objects and packs, and LFS's objects. */
const OBJECT = /^([0-9a-f]{2}\/)+[0-9a-f]{38,64}$|^pack\/(?!tmp_|\.tmp|multi-)[^/]+\.(pack|idx|rev|promisor|mtimes)$/;

/** A repository's folder of objects and, after it, those that it borrows from. */
export function objectFolders(objects: string, found = new Set<string>(), depth = 0): string[] {
  const real = realPath(objects);
  if (real && !found.has(real) && depth <= MAX_ALTERNATE_DEPTH) {
    found.add(real);
    for (const line of readSmallFile(join(real, "info/alternates"), 2 ** 20)
      ?.toString()
      .split("\n") ?? []) {
      const path = line.replace(/^"(.*)"$/, (_, inner: string) =>
        inner.replace(/\\(.)/g, (_, c) => (c === "n" ? "\n" : c)),
      );
      if (line && !line.startsWith("#")) objectFolders(resolve(real, path), found, depth + 1);
    }
  }
  return [...found];
}

export function objectFiles(objects: Folder): Tree {
  const { tree, skipped } = walk(objects, {
    choose: (path, stat) => isFolder(stat) || (isFile(stat) && OBJECT.test(path)),
  });
  refuseUnreadable(objects.path, skipped);
  for (const [path, stat] of tree) if (isFolder(stat)) tree.delete(path);
  return tree;
}

/**
 * Gives `to` each object file of `from` that is not in `held`, and adds it there. Returns all that `from` has.
 * Hard links make the size of history cost nothing, and keep an object when its repository drops it.
 */
export async function shareObjects(from: string, to: string, held: Set<BytePath>, link: boolean): Promise<BytePath[]> {
  // A repack that runs meanwhile moves objects to a new file, which the next round finds.
  for (let round = 0; round < ROUNDS; round++) {
    const files = Folder.with(from, objectFiles);
    const wanted = [...files].filter(([path]) => !held.has(path));
    const { skipped } = await copyTree(wanted, { from, to, ...(link && { linkFrom: from }) });
    for (const [path] of wanted) held.add(path);
    refuseUnreadable(from, skipped);
    for (const { path } of skipped) held.delete(path);
    if (skipped.length === 0) return [...files.keys()];
  }
  throw new Failure(from, t`keeps changing`, t`try again when \`git gc\` has finished`);
}

/** For a short look at a folder of objects that a sandbox can write: nothing is reached by its path. */
export function linkObjects(from: Folder, to: Folder): void {
  for (const path of objectFiles(from).keys()) {
    makeFolders(to, parentPath(path));
    unless(MISSING, () => from.hardLink(path, to, path));
    // It may have been swapped for a link or a FIFO since it was listed.
    const linked = to.stat(path);
    if (linked && !isFile(linked)) to.unlink(path);
  }
}
