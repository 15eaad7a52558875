import { rmdir } from "node:fs";
import {
  type BytePath,
  childPath,
  type Folder,
  isFolder,
  removeTree,
  toBytePath,
  toNative,
  unlinkat,
} from "@paddock/sys";

/**
 * Deletes a snapshot's worth of files. Removing a folder frees a block, and can wait for the disk to be told,
 * so that is left to Node's threads while this one goes on unlinking. `removeTree` deals with whatever is left.
 */
export async function removeLarge(root: Folder, top: BytePath): Promise<void> {
  // What somebody has mounted in there is not ours.
  const device = root.stat("")?.device;
  const removeFolder = (path: BytePath) =>
    new Promise((done) => rmdir(Buffer.from(`${toBytePath(root.path)}/${path}`, "latin1"), done));

  function empty(path: BytePath): Promise<unknown> {
    const others = root
      .openFolder(path)
      .use((folder) => folder.list("").filter((name) => unlinkat(folder.fd, toNative(name), 0) < 0));
    const below = others
      .map((name) => childPath(path, name))
      .filter(isOpenFolder)
      .map(empty);
    return below.length === 0 ? removeFolder(path) : Promise.all(below).then(() => removeFolder(path));
  }

  function isOpenFolder(path: BytePath): boolean {
    const stat = root.stat(path);
    return stat !== undefined && isFolder(stat) && stat.device === device && (stat.mode & 0o700) === 0o700;
  }

  if (isOpenFolder(top)) await empty(top);
  removeTree(root, top);
}
