import { type Index, tracks } from "@paddock/gitdir";
import { type BytePath, childPath, parentPath } from "@paddock/sys";

export interface Tracking {
  index: Index | undefined;
  /** What the index puts before the paths of this work tree. */
  prefix?: BytePath;
}

/** Whether the innermost repository around a path tracks it. `trackingAt` knows where each work tree starts. */
export function isTracked(
  trackingAt: (folder: BytePath) => Tracking | undefined,
  path: BytePath,
  isFolder: boolean,
): boolean {
  for (let folder = parentPath(path); ; folder = parentPath(folder)) {
    const tracking = trackingAt(folder);
    const within = () => childPath(tracking?.prefix ?? "", path.slice(folder ? folder.length + 1 : 0));
    if (tracking) return tracking.index !== undefined && tracks(tracking.index, within(), isFolder);
    if (folder === "") return false;
  }
}
