import { constants } from "node:os";
import { type BytePath, childPath, parentPath } from "./byte-path.ts";
import { readAt, withFd, writeAll } from "./descriptor.ts";
import type { Folder } from "./folder.ts";
import { MISSING, systemError, unless } from "./libc.ts";

/** What opening a path gives when no regular file is there. */
export const NOT_A_FILE = [...MISSING, "ENXIO"];

/** The contents of a regular file, or undefined where there is none. Fails with EFBIG past `limit` bytes. */
export function readFile(folder: Folder, path: BytePath, limit = 2 ** 29 - 24): Buffer | undefined {
  const file = unless(NOT_A_FILE, () => folder.openFile(path));
  if (!file) return undefined;
  return withFd(file.fd, (fd) => {
    if (file.stat.size > limit) throw systemError("read", folder.nameOf(path), constants.errno.EFBIG);
    return readAt(fd, Buffer.allocUnsafe(file.stat.size), 0);
  });
}

/** A word that no other process picks. */
export const uniqueName = (): BytePath => `${process.pid}-${Math.random().toString(36).slice(2)}`;

/** A name for unfinished work. */
export const temporaryName = (): BytePath => `.paddock-${uniqueName()}.tmp`;

/** Puts a file in place whole or not at all. `fill` is its contents, or writes them to the descriptor. */
export function replaceFile(
  folder: Folder,
  path: BytePath,
  fill: Uint8Array | ((fd: number) => void),
  mode?: number,
): void {
  const temporary = childPath(parentPath(path), temporaryName());
  const fd = folder.createFile(temporary, mode);
  try {
    withFd(fd, typeof fill === "function" ? fill : () => writeAll(fd, fill));
    folder.rename(temporary, folder, path);
  } catch (error) {
    folder.unlink(temporary);
    throw error;
  }
}
