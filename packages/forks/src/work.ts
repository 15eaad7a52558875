import { count, someOf } from "@paddock/cli";
import { type BytePath, type Folder, toText } from "@paddock/sys";
import type { Tree } from "@paddock/tree";
import type { Books } from "./arrival.ts";
import { compareFork, type Found, openBooks } from "./changes.ts";
import type { Fork } from "./fork.ts";
import { type GitWork, gitWorkIn } from "./git-work.ts";
import type { Scan } from "./scan.ts";

/** All that would be lost with a fork. */
export interface Work extends Found, GitWork {
  /** The fork may then be the only copy of everything. */
  sourceIsGone: boolean;
}

/** `stats` is for `scanFork` to fill. */
export async function inspect(books: Books, stats?: Tree): Promise<Work & { scan: Scan }> {
  const { fork, ledger } = books;
  const isEmpty = (folder: Folder) => folder.list("").every((name) => name === ".git");
  const source = fork.sourceFolder;
  const sourceIsGone = !source || (isEmpty(source) && books.manifest.size > 1 && !isEmpty(fork.root));
  const found = compareFork(books, false, stats);
  return { ...found, ...(await gitWorkIn(fork, ledger, found.scan)), sourceIsGone };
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
    named(work.staged, "file staged only", "files staged only"),
    named(work.ignored, "new ignored file"),
    named(work.withheld, "path that no patch carries", "paths that no patch carries"),
    named(work.reverted, "file applied and since undone", "files applied and since undone"),
    named([...work.unreadable, ...work.damaged], "unreadable path"),
    work.sourceIsGone && "the files of a source that is gone",
  ].filter((phrase) => phrase !== false);
}
