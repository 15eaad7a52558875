import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Failure, shellWord } from "@paddock/cli";
import type { Fork } from "@paddock/forks";
import {
  findRepository,
  type Repository,
  readSmallFile,
  realPath,
  repositoryAt,
  repositoryConfig,
  settingOf,
} from "@paddock/gitdir";
import type { Rule } from "@paddock/sandbox";
import { isWithin, pathKey, resolveLinks, toText } from "@paddock/sys";
import { absolute, type Host } from "./host.ts";

/** Where a command works. Its paths have no link in them. */
export interface Workplace {
  folder: string;
  /** The project: the folder that was forked, or else `folder` itself. */
  source: string;
  cwd: string;
  /** The sandbox's home. */
  home: string;
  /** The folder, and what git needs outside it. */
  rules: Rule[];
  /** Folders that confine trusts, besides its state. */
  own: string[];
  repository?: Repository | undefined;
  isFork: boolean;
  /** Whether this run has made the fork. */
  isFresh?: boolean;
  /** The folder with a fork's history. */
  history?: string;
  /** Undefined in place, and while the fork is still to be made. */
  fork?: Fork | undefined;
}

/** What a commit in a linked work tree writes among the files that it shares with the main one. */
const SHARED_BY_COMMITS = ["objects", "refs", "logs", "reftable", "rr-cache", "lfs"];

/** The rules that let git commit where `.git` is a pointer to a folder elsewhere. */
function rulesForGit(folder: string): Rule[] {
  const repository = repositoryAt(folder);
  if (!repository || isWithin(repository.gitDir, folder)) return [];
  const { gitDir, commonDir } = repository;
  const rule = (path: string, access: Rule["access"]): Rule => ({ path, access, reason: "the work tree's repository" });
  // The pointer lies in the folder, so it is believed only where the repository names the folder too.
  if (gitDir === commonDir) {
    const workTree = settingOf(repositoryConfig(repository), "core.worktree");
    return workTree && resolve(gitDir, toText(workTree)) === folder ? [rule(gitDir, "write")] : [];
  }
  const back = readSmallFile(join(gitDir, "gitdir"), 8192)?.toString().trimEnd();
  if (!back || resolveLinks(resolve(gitDir, back)).path !== join(folder, ".git")) return [];
  if (!isWithin(gitDir, join(commonDir, "worktrees"))) return [];
  const shared = SHARED_BY_COMMITS.map((name) => join(commonDir, name)).filter((path) => realPath(path) === path);
  return [rule(commonDir, "read"), ...[gitDir, ...shared].map((path) => rule(path, "write"))];
}

/** The real path of the folder that `-d` names. */
export function namedFolder(host: Host, typed: string): string {
  const { path, exists } = resolveLinks(absolute(host, typed));
  if (exists && statSync(path).isDirectory()) return path;
  throw new Failure(`-d ${shellWord(typed)}`, exists ? "is not a folder" : "no such folder");
}

export const homeInPlace = (state: string, folder: string): string => join(state, "homes", pathKey(folder));

export function inPlace(host: Host, folder: string): Workplace {
  return {
    folder,
    source: folder,
    cwd: isWithin(host.cwd, folder) ? host.cwd : folder,
    home: homeInPlace(host.state, folder),
    rules: [{ path: folder, access: "write", reason: "the work folder" }, ...rulesForGit(folder)],
    own: [],
    repository: findRepository(folder),
    isFork: false,
  };
}
