import { count, someOf } from "@paddock/cli";
import { type BytePath, type Folder, toText } from "@paddock/sys";
import type { Tree } from "@paddock/tree";
import type { Books } from "./arrival.ts";
import { compareFork, type Found, openBooks } from "./changes.ts";
import type { Fork } from "./fork.ts";
import { hasGitFolder, withGitView } from "./git-view.ts";
import { type GitWork, gitWorkIn } from "./git-work.ts";
import { identityOf } from "./record.ts";
import type { Scan } from "./scan.ts";
import { lessCommitted } from "./undone.ts";

/** All that would be lost with a fork. */
export interface Work extends Found, GitWork {
  /** The fork may then be the only copy of everything. */
  sourceIsGone: boolean;
}

/** Whether the source is missing, empty, or another folder that has been put in its place. */
function isSourceGone({ fork, manifest }: Books): boolean {
  const { sourceFolder, record } = fork;
  if (!sourceFolder) return true;
  const isEmpty = (folder: Folder) => folder.list("").every((name) => name === ".git");
  const isReplaced = identityOf(fork.source) !== record.sourceIdentity && identityOf(fork.path) === record.identity;
  return isReplaced || (isEmpty(sourceFolder) && manifest.size > 1 && !isEmpty(fork.root));
}

/** `stats` is for `scanFork` to fill. */
export async function inspect(books: Books, stats?: Tree): Promise<Work & { scan: Scan }> {
  const { fork } = books;
  const found = compareFork(books, false, stats);
  const work = { ...found, ...(await gitWorkIn(books, found.scan)), sourceIsGone: isSourceGone(books) };
  const repository = fork.record.repositories.find(({ path }) => path === "");
  const hasUndone = work.reverted.length + work.overwritten.length > 0;
  if (!repository || !hasUndone || work.damaged.length > 0 || !hasGitFolder(fork, repository)) return work;
  return { ...work, ...(await withGitView(fork, repository, (view) => lessCommitted(books, found, view))) };
}

export async function workIn(fork: Fork): Promise<Work> {
  const end = fork.takeTurn();
  try {
    return await inspect(openBooks(fork));
  } finally {
    end();
  }
}

/** One phrase for each kind of work there is. None means that the source lacks nothing. */
export function describeWork(work: Work): string[] {
  const { changes, commits, stashes, branches } = work;
  const named = (paths: BytePath[], one: string, many?: string) =>
    paths.length > 0 && `${count(paths.length, one, many)} (${someOf(paths.map(toText), 3)})`;
  return [
    changes.length > 0 && `${count(changes.length, "file")} not applied`,
    commits > 0 && count(commits, "commit"),
    stashes > 0 && count(stashes, "stash", "stashes"),
    branches.length > 0 &&
      `${count(branches.length, "new branch or tag", "new branches or tags")} (${someOf(branches, 3)})`,
    work.workTrees > 0 && count(work.workTrees, "linked work tree"),
    named(work.staged, "file staged only", "files staged only"),
    named(work.ignored, "new ignored file"),
    named(work.withheld, "path that no patch carries", "paths that no patch carries"),
    named(work.reverted, "file applied and since undone", "files applied and since undone"),
    named(work.overwritten, "file applied and since overwritten", "files applied and since overwritten"),
    named([...work.unreadable, ...work.damaged], "unreadable path"),
    work.sourceIsGone && "the files of a source that is gone or replaced",
  ].filter((phrase) => phrase !== false);
}
