import { type Index, tracks } from "@paddock/gitdir";
import { type BytePath, childPath, isWithin } from "@paddock/sys";

export interface Tracking {
  /** Where its work tree starts. */
  path: BytePath;
  readonly index: Index | undefined;
  /** What the index puts before the paths of this work tree. */
  prefix?: BytePath;
}

/** Whether the innermost repository around a path tracks it. Of two repositories, the outer is listed first. */
export function isTracked(repositories: readonly Tracking[], path: BytePath, isFolder: boolean): boolean {
  for (let at = repositories.length - 1; at >= 0; at--) {
    const { path: top, prefix = "" } = repositories[at] as Tracking;
    if (top === path || !isWithin(path, top)) continue;
    const { index } = repositories[at] as Tracking;
    return index !== undefined && tracks(index, childPath(prefix, top ? path.slice(top.length + 1) : path), isFolder);
  }
  return false;
}
