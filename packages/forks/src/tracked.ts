import { type Index, tracks } from "@paddock/gitdir";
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

/** Puts a question about a path to the index of that repository. */
export function askIndex<T>(
  repositories: readonly Tracking[],
  path: BytePath,
  ask: (index: Index, name: BytePath) => T,
): T | undefined {
  const around = repositories[innermost(repositories, path)];
  if (!around?.index) return undefined;
  return ask(around.index, childPath(around.prefix ?? "", around.path ? path.slice(around.path.length + 1) : path));
}

export const isTracked = (repositories: readonly Tracking[], path: BytePath, isFolder: boolean): boolean =>
  askIndex(repositories, path, (index, name) => tracks(index, name, isFolder)) === true;
