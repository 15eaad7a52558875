import { Failure } from "@paddock/cli";
import {
  type BytePath,
  type Folder,
  isFile,
  isLink,
  NOT_A_FILE,
  readAt,
  type Stat,
  unless,
  withFd,
} from "@paddock/sys";
import { liveVersion, newHash, pour, sameBytes, type Version } from "@paddock/tree";
import type { Entry } from "./manifest.ts";

/** Small enough to stay in the processor's cache. */
const PIECE = 2 ** 17;

export function sha256(chunks: Iterable<Uint8Array>): string {
  const hash = newHash("sha256");
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}

/** What is wrong with a copy in a snapshot. */
export type Damage = "missing" | "altered" | "unreadable";

/** The result of `read`, or undefined where a file turns out not to be readable to its end. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const isOwnFault = /^(ENOENT|ENOTDIR|ELOOP|ENXIO|EINVAL|EACCES|EPERM|EIO|EBADMSG|EFBIG)$/;
    if (error instanceof Failure || isOwnFault.test((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

/** The file or link at `path`, if there is one. */
export function versionAt(folder: Folder, path: BytePath): Version | undefined {
  const stat = folder.stat(path);
  return stat && (isFile(stat) || isLink(stat)) ? liveVersion(folder, path, stat) : undefined;
}

/** Runs `use` on a regular file while it is open. Undefined where there is something else, or nothing. */
function withFile<T>(folder: Folder, path: BytePath, use: (fd: number, stat: Stat) => T): T | undefined {
  const file = unless(NOT_A_FILE, () => folder.openFile(path));
  return file && withFd(file.fd, (fd) => use(fd, file.stat));
}

const [left, right] = [Buffer.allocUnsafeSlow(PIECE), Buffer.allocUnsafeSlow(PIECE)];

/** Whether an open file holds the same bytes as the file at `path`, if there is one. */
export function sameAsOpen(fd: number, { size }: Stat, folder: Folder, path: BytePath): boolean | undefined {
  return withFile(folder, path, (other, stat) => {
    for (let at = 0; at < size && size === stat.size; at += PIECE) {
      const length = Math.min(PIECE, size - at);
      const piece = readAt(fd, left.subarray(0, length), at);
      if (piece.length < length || !piece.equals(readAt(other, right.subarray(0, length), at))) return false;
    }
    return size === stat.size;
  });
}

/** Whether two folders hold the same bytes at `path`. On a disk without links, a file stands for one. */
export const sameAt = (a: Folder, b: Folder, path: BytePath): boolean =>
  ifReadable(() => {
    const asFiles = withFile(a, path, (fd, stat) => sameAsOpen(fd, stat, b, path));
    if (asFiles !== undefined) return asFiles;
    const [first, second] = [versionAt(a, path), versionAt(b, path)];
    return first && second && sameBytes(first, second);
  }) ?? false;

/** Reads the copy of a file or link, and holds it against its entry. */
export function damageTo(snapshot: Folder, path: BytePath, entry: Entry): Damage | undefined {
  function isSound(fd: number, stat: Stat): boolean {
    const hash = newHash("sha256");
    return stat.size === entry.size && pour(fd, stat, { hash }) === entry.size && hash.digest("hex") === entry.digest;
  }
  const verdict = ifReadable(() => {
    const asFile = withFile(snapshot, path, isSound);
    if (asFile !== undefined) return asFile ? "sound" : "altered";
    const link = versionAt(snapshot, path);
    if (!link) return "missing";
    return isLink(entry) && sha256(link.chunks()) === entry.digest ? "sound" : "altered";
  });
  return verdict === "sound" ? undefined : (verdict ?? "unreadable");
}
