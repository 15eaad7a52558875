import { type CommitInfo, commitsBetween } from "@paddock/gitdir";
import type { Books } from "./arrival.ts";
import type { GitView } from "./git-view.ts";
import { undoneInSource } from "./undone.ts";

/** What `git am` keeps of a commit. It drops `Re:` and words in brackets from the start of a subject. */
export const identityOfCommit = ({ email, time, subject }: CommitInfo): string =>
  `${time} ${email} ${subject
    .replace(/^(\s|re:|:|\[[^\]]*\])+/i, "")
    .replace(/\s+/g, " ")
    .trim()}`;

/** The commits that were handed out and have reached the source under new ids. Each there stands for one. */
export function arrivedCommits(books: Books, { git, start, source }: GitView): Set<string> {
  const { commits, taken } = books.ledger;
  const arrived = new Set<string>();
  if (commits.size === 0) return arrived;
  const since = Math.min(...Array.from(commits.values(), ({ identity }) => Number.parseInt(identity, 10) || 0));
  const counts = new Map<string, number>();
  const old = new Set(start.refs.values());
  const tips = [...source.refs.values()].filter((id) => !old.has(id));
  for (const commit of tips.length > 0 ? commitsBetween(git, tips, old, [`--max-age=${since}`]) : []) {
    counts.set(identityOfCommit(commit), (counts.get(identityOfCommit(commit)) ?? 0) + 1);
  }
  // One that arrived and is gone again was squashed or reworded if its changes are still there, and else dropped.
  let nothingIsUndone: boolean | undefined;
  const wasRewritten = () => {
    nothingIsUndone ??= undoneInSource(books, taken.keys()).reverted.length === 0;
    return nothingIsUndone;
  };
  for (const [id, offered] of commits) {
    const left = counts.get(offered.identity) ?? 0;
    if (left > 0 || (offered.arrived && wasRewritten())) arrived.add(id);
    counts.set(offered.identity, left - 1);
  }
  return arrived;
}
