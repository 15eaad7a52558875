import {
  type BytePath,
  childPath,
  type Folder,
  isLink,
  makeFolders,
  parentPath,
  replaceFile,
  temporaryName,
  writeAll,
} from "@paddock/sys";
import { type Version, wholeBytes } from "./version.ts";

export function writeChunks(fd: number, chunks: Iterable<Buffer>): void {
  for (const chunk of chunks) writeAll(fd, chunk);
}

/** Puts a file or a link at a path, whole or not at all, and makes the folders on the way. The umask applies. */
export function putVersion(folder: Folder, path: BytePath, version: Version): void {
  makeFolders(folder, parentPath(path));
  if (!isLink(version)) {
    replaceFile(folder, path, (fd) => writeChunks(fd, version.chunks()), version.mode & 0o777);
    return;
  }
  const temporary = childPath(parentPath(path), temporaryName());
  folder.symlink(wholeBytes(version).toString("latin1"), temporary);
  folder.rename(temporary, folder, path);
}
