import { type BytePath, childPath, parentPath } from "./byte-path.ts";
import type { Folder } from "./folder.ts";
import { hasCode, unless } from "./libc.ts";
import { isFolder } from "./stat.ts";

/** Like `mkdir -p`, but a link on the way is an error. */
export function makeFolders(folder: Folder, path: BytePath, mode?: number): void {
  const found = path ? folder.stat(path) : undefined;
  if (!path || (found && isFolder(found))) return;
  makeFolders(folder, parentPath(path), mode);
  unless(found ? [] : ["EEXIST"], () => folder.mkdir(path, mode));
}

/** Like `rm -rf`, and read-only folders go too. It stops at a mount point, where rmdir gives EBUSY. */
export function removeTree(folder: Folder, path: BytePath): void {
  const found = folder.stat(path);
  if (!found) return;
  try {
    if (isFolder(found)) folder.rmdir(path);
    else folder.unlink(path);
  } catch (error) {
    if (hasCode(error, "ENOENT")) return;
    if (!hasCode(error, "ENOTEMPTY", "EEXIST")) throw error;
    if ((found.mode & 0o700) !== 0o700) folder.chmod(path, 0o700);
    // Most names are of regular files, which need no stat.
    const files: BytePath[] = [];
    const others = folder.list(path, (name) => files.push(name) < 0);
    for (const name of files.sort()) unless(["ENOENT"], () => folder.unlink(childPath(path, name)));
    for (const name of others) removeTree(folder, childPath(path, name));
    folder.rmdir(path);
  }
}
