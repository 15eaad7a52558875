import type { Hash } from "node:crypto";
import { Failure } from "@paddock/cli";
import { type BytePath, type Folder, isFile, isLink } from "@paddock/sys";
import { liveVersion, sameBytes, type Version } from "@paddock/tree";
import type { Entry } from "./manifest.ts";

export const newHash = (): Hash => (require("node:crypto") as typeof import("node:crypto")).createHash("sha256");

export function sha256(chunks: Iterable<Uint8Array>): string {
  const hash = newHash();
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

/** Whether two folders hold the same bytes at `path`. On a disk without links, a file stands for one. */
export const sameAt = (a: Folder, b: Folder, path: BytePath): boolean =>
  ifReadable(() => {
    const [first, second] = [versionAt(a, path), versionAt(b, path)];
    return first && second && sameBytes(first, second);
  }) ?? false;

/** Reads the copy of a file or link, and holds it against its entry. */
export function damageTo(snapshot: Folder, path: BytePath, entry: Entry): Damage | undefined {
  const verdict = ifReadable(() => {
    const version = versionAt(snapshot, path);
    if (!version) return "missing";
    const isRightKind = !isLink(version) || isLink(entry);
    return isRightKind && version.size === entry.size && sha256(version.chunks()) === entry.digest
      ? "sound"
      : "altered";
  });
  return verdict === "sound" ? undefined : (verdict ?? "unreadable");
}
