import { blobAt, type Index, tracks } from "@paddock/gitdir";
import { type BytePath, childPath, isWithin } from "@paddock/sys";

export interface Tracking {
  /** Where its work tree starts. */
  path: BytePath;
  readonly index: Index | undefined;
  /** What the index puts before the paths of this work tree. */
  prefix?: BytePath;
}

/** The place of the innermost repository around a path, or -1. Of two repositories, the outer is listed first. */
export function innermost(repositories: readonly { path: BytePath }[], path: BytePath): number {
  for (let at = repositories.length - 1; at >= 0; at--) {
    const top = repositories[at]?.path as BytePath;
    if (top !== path && isWithin(path, top)) return at;
  }
  return -1;
}

const nameIn = ({ path: top, prefix = "" }: Tracking, path: BytePath): BytePath =>
  childPath(prefix, top ? path.slice(top.length + 1) : path);

export function isTracked(repositories: readonly Tracking[], path: BytePath, isFolder: boolean): boolean {
  const around = repositories[innermost(repositories, path)];
  return around?.index !== undefined && tracks(around.index, nameIn(around, path), isFolder);
}

/** The id that git has for a file, if it had this size then. */
export function trackedBlob(repositories: readonly Tracking[], path: BytePath, size: number): string | undefined {
  const around = repositories[innermost(repositories, path)];
  return around?.index && blobAt(around.index, nameIn(around, path), size);
}
