import { Failure } from "@paddock/cli";
import { commitsBetween } from "@paddock/gitdir";
import { type BytePath, DENIED, hasCode, MISSING, toText, unless } from "@paddock/sys";
import type { Books } from "./arrival.ts";
import { arrivedCommits } from "./arrived-commits.ts";
import { type GitView, idsOf, mayHaveGitWork, withGitView } from "./git-view.ts";
import { dotGit } from "./history.ts";
import type { Scan } from "./scan.ts";
import { stagedOnly } from "./staged.ts";

/** What the git folders of a fork hold and the source's do not. */
export interface GitWork {
  commits: number;
  stashes: number;
  /** New branches and tags, by their short names. */
  branches: string[];
  /** Files with a version that only the index has. */
  staged: BytePath[];
  /** Linked work trees that were made from the fork. Their commits and indexes are in its git folder. */
  workTrees: number;
  /** Git folders that could not be understood, and so may hold anything. */
  damaged: BytePath[];
}

/** Git can fetch these again. */
const FETCHED = /^refs\/(remotes|prefetch)\//;
/** Where an interrupted merge or rebase keeps the edits that it set aside. */
const AUTOSTASHES = ["MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"];
const NAMED = /^refs\/(heads|tags)\//;

function addWork(work: GitWork, view: GitView, books: Books): void {
  const { git, now, start, source } = view;
  const known = new Set([...idsOf(start), ...idsOf(source)]);
  const own = [...now.refs].filter(([name]) => !FETCHED.test(name));
  const arrived = arrivedCommits(books, view);
  const fresh = commitsBetween(
    git,
    own.map(([, id]) => id),
    known,
  );
  // A commit with nothing in it cannot be mailed, but it is covered once a later one has arrived.
  const covered = new Set(arrived);
  for (const { id, parents } of fresh.toReversed()) if (covered.has(id)) covered.add(parents[0] ?? "");
  work.commits += fresh.filter(({ id }) => !covered.has(id)).length;
  work.stashes += now.stashes.filter((id) => !known.has(id)).length;
  for (const [name, id] of own) {
    const isNew = NAMED.test(name) && !start.refs.has(name) && !source.refs.has(name);
    if (isNew && !(arrived.has(id) && name.startsWith("refs/heads/")))
      work.branches.push(toText(name.replace(NAMED, "")));
  }
}

export async function gitWorkIn(books: Books, scan: Scan): Promise<GitWork> {
  const { fork } = books;
  const work: GitWork = { commits: 0, stashes: 0, branches: [], staged: [], workTrees: 0, damaged: [] };
  for (const repository of fork.record.repositories) {
    try {
      const within = (name: string) => `${dotGit(repository)}/${name}`;
      work.workTrees += unless(MISSING, () => fork.root.list(within("worktrees")))?.length ?? 0;
      work.stashes += AUTOSTASHES.filter((name) => fork.root.stat(within(name))).length;
      work.staged = work.staged.concat(stagedOnly(fork, repository, scan));
      if (mayHaveGitWork(fork, repository)) await withGitView(fork, repository, (view) => addWork(work, view, books));
    } catch (error) {
      if (!(error instanceof Failure) && !hasCode(error, ...DENIED, "EFBIG")) throw error;
      work.damaged.push(dotGit(repository));
    }
  }
  return work;
}
