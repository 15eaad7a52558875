import { join } from "node:path";
import { Failure } from "@paddock/cli";
import { hashOf, type Index, ignoreRulesWith, readConfig, readIndex } from "@paddock/gitdir";
import { DENIED, hasCode, MISSING } from "@paddock/sys";
import { type IsIgnored, readPatternLines } from "@paddock/tree";
import type { Fork } from "./fork.ts";
import { dotGit, historyPath, START } from "./history.ts";
import type { RecordedRepository } from "./record.ts";
import { isTracked, type Tracking } from "./tracked.ts";

/** The repository's format as it was when the fork was made: the fork's own config is a sandbox's word. */
export const startConfig = (fork: Fork, repository: RecordedRepository) =>
  readConfig(join(fork.base, historyPath(repository), START, "config"));

/** Undefined where git could not read it either. Nothing is then tracked by force, and ignored files are still kept. */
export function forkIndex(fork: Fork, repository: RecordedRepository): Index | undefined {
  try {
    const hash = hashOf(startConfig(fork, repository));
    return fork.root.openFolder(dotGit(repository)).use((gitDir) => readIndex(gitDir, hash));
  } catch (error) {
    if (error instanceof Failure || hasCode(error, ...MISSING, ...DENIED, "EFBIG")) return undefined;
    throw error;
  }
}

/** What git in the fork ignores now: by the rules there, less what was added to the index by force. */
export function ignoredInFork(fork: Fork): IsIgnored {
  const repositories = new Map(fork.record.repositories.map((repository) => [repository.path, repository]));
  const byRules = ignoreRulesWith(fork.root, fork.record.ignores, (path) =>
    repositories.has(path) ? readPatternLines(fork.root, `${dotGit({ path })}/info/exclude`) : undefined,
  );
  const trackings = fork.record.repositories.map((repository): Tracking => {
    let read: { index: Index | undefined } | undefined;
    return {
      path: repository.path,
      get index() {
        read ??= { index: forkIndex(fork, repository) };
        return read.index;
      },
    };
  });
  return (path, isFolder) => byRules(path, isFolder) && !isTracked(trackings, path, isFolder);
}
