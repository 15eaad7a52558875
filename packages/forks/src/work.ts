import { someOf, t } from "@paddock/cli";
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
  const found = compareFork(books, { stats });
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
  const counted = (number: number, one: string, many: (number: number) => string) =>
    number > 0 && (number === 1 ? one : many(number));
  const named = (names: string[], one: string, many: (number: number) => string) =>
    names.length > 0 && `${counted(names.length, one, many)} (${someOf(names, 3)})`;
  const paths = (list: BytePath[], one: string, many: (number: number) => string) => named(list.map(toText), one, many);
  return [
    counted(work.changes.length, t`1 file not applied`, (n) => t`${n} files not applied`),
    counted(work.commits, t`1 commit`, (n) => t`${n} commits`),
    counted(work.stashes, t`1 stash`, (n) => t`${n} stashes`),
    named(work.branches, t`1 new branch or tag`, (n) => t`${n} new branches or tags`),
    counted(work.workTrees, t`1 linked work tree`, (n) => t`${n} linked work trees`),
    paths(work.staged, t`1 file staged only`, (n) => t`${n} files staged only`),
    paths(work.ignored, t`1 new ignored file`, (n) => t`${n} new ignored files`),
    paths(work.withheld, t`1 path that no patch carries`, (n) => t`${n} paths that no patch carries`),
    paths(work.reverted, t`1 file applied and since undone`, (n) => t`${n} files applied and since undone`),
    paths(
      work.overwritten,
      t`1 file applied and since overwritten`,
      (n) => t`${n} files applied and since overwritten`,
    ),
    paths([...work.unreadable, ...work.damaged], t`1 unreadable path`, (n) => t`${n} unreadable paths`),
    work.sourceIsGone && t`the files of a source that is gone or replaced`,
  ].filter((phrase) => phrase !== false);
}
