import { type BytePath, childPath, lastName, parentPath } from "@paddock/sys";
import { forkNameOf, IN_BASE } from "./layout.ts";

// What HFS+ leaves out when it compares names, as UTF-8.
const INVISIBLE = /\xe2\x80[\x8c-\x8f\xaa-\xae]|\xe2\x81[\xaa-\xaf]|\xef\xbb\xbf/g;
const DOT_GIT = /(^|\\)(\.git|git~1)[. ]*([:\\].*)?$/is;
const OF_A_GIT_FOLDER = /^(head|config|config\.worktree|commondir|hooks)$/i;

/** Whether some file system takes this name for `.git`. Git refuses a patch that holds one. */
export const isDotGit = (name: BytePath): boolean => DOT_GIT.test(name.replace(INVISIBLE, ""));

/**
 * Whether a new file must stay out of a patch, because git or Paddock would obey it in the source: the
 * configuration and hooks of a bare repository, the HEAD that makes a folder one, and the record of a base.
 */
export function mustNotTravel(path: BytePath, exists: (path: BytePath) => boolean): boolean {
  const isRecord = lastName(path).toLowerCase() === IN_BASE.record;
  if (isRecord && forkNameOf(lastName(parentPath(path)).toLowerCase())) return true;
  for (let step = path; step !== ""; step = parentPath(step)) {
    if (isDotGit(lastName(step))) return true;
    if (!OF_A_GIT_FOLDER.test(lastName(step))) continue;
    const has = (name: string) => exists(childPath(parentPath(step), name));
    if (has("HEAD") && ((has("objects") && has("refs")) || has("commondir"))) return true;
  }
  return false;
}
