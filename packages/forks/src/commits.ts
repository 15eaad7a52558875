import { Failure, nearPath } from "@paddock/cli";
import { type Blob, blobsAt, type CommitInfo, changesOf, commitsBetween, unpackBlobs } from "@paddock/gitdir";
import { mergeVersions, tallyEdits } from "@paddock/patch";
import { type BytePath, hasCode, parentPath } from "@paddock/sys";
import { type Change, sameVersion, type Version } from "@paddock/tree";
import type { Books } from "./arrival.ts";
import { CANNOT_WRITE, openBooks } from "./changes.ts";
import type { Fork } from "./fork.ts";
import { arrivedCommits, type GitView, identityOfCommit, idsOf, mayHaveGitWork, withGitView } from "./git-view.ts";
import { offerChanges, updateLedger } from "./hand-out.ts";
import { baseVersion } from "./scan.ts";
import { mustNotTravel } from "./withheld.ts";

export interface Commit extends CommitInfo {
  changes: Change[];
}

type Side = Version | undefined;

/**
 * The user's uncommitted edits of a file, from `head` to `base`, were in the fork from the start. The first commit that
 * holds them gets them added to its earlier side too, so that only the agent's part is left. Undefined if it does not.
 */
function withUsersEdits(head: Side, base: Side, { before, after }: Change): { before: Side } | undefined {
  const { present, colliding } = tallyEdits(head, after, base);
  if (present + colliding === 0) return undefined;
  const merged = mergeVersions(head, before, base);
  return merged.conflicts === 0 ? { before: merged.version } : undefined;
}

function readCommits({ fork, manifest, ledger }: Books, view: GitView): Commit[] {
  const { git, now, start, source } = view;
  const [tip, firstHead] = [now.refs.get("HEAD"), start.refs.get("HEAD")];
  const infos = commitsBetween(git, tip ? [tip] : [], [...idsOf(start), ...idsOf(source)], ["--first-parent"]);
  const blobChanges = changesOf(git, infos);
  const every = [...blobChanges.values()].flat();
  const paths = new Set(every.map(({ path }) => path));
  const atStart = firstHead ? blobsAt(git, firstHead, paths) : new Map<BytePath, Blob>();
  const blobs = [...atStart.values(), ...every.flatMap(({ before, after }) => [before ?? [], after ?? []].flat())];
  const unpacked = fork.closeWithIt(unpackBlobs(git, new Set(blobs.map(({ id }) => id)), fork.baseFolder));
  const versionOf = (blob: Blob | undefined): Side => blob && unpacked.versionOf(blob);

  const named = new Set<BytePath>();
  for (const file of paths) for (let path = file; path; path = parentPath(path)) named.add(path);
  const exists = (path: BytePath) => named.has(path) || manifest.get(path) !== undefined;
  const accounted = new Set<BytePath>();

  function agentsPart(change: Change): Change[] {
    const { path } = change;
    const [head, base] = [versionOf(atStart.get(path)), baseVersion(fork, manifest, path)];
    if (!head && !base && mustNotTravel(path, exists)) return [];
    const adjusted = accounted.has(path) || sameVersion(head, base) ? undefined : withUsersEdits(head, base, change);
    if (!adjusted) return [change];
    accounted.add(path);
    return sameVersion(adjusted.before, change.after) ? [] : [{ ...change, ...adjusted }];
  }

  const commits = infos.map((info) => ({
    ...info,
    changes: (blobChanges.get(info.id) ?? []).flatMap(({ path, before, after }) =>
      agentsPart({ path, before: versionOf(before), after: versionOf(after) }),
    ),
  }));
  const arrived = arrivedCommits(view, ledger);
  return commits.slice(commits.findLastIndex(({ id }) => arrived.has(id)) + 1);
}

/** The commits that lead to the fork's HEAD and that the source lacks, oldest first. A merge is one commit. */
export async function forkCommits(fork: Fork): Promise<Commit[]> {
  const repository = fork.record.repositories.find(({ path }) => path === "");
  if (!repository)
    throw new Failure(
      nearPath(fork.path),
      "was not made from a git repository",
      "take its files with `fsdiff --apply`",
    );
  if (!mayHaveGitWork(fork, repository)) return [];
  return withGitView(fork, repository, (view) => readCommits(openBooks(fork), view));
}

/** Remembers commits that are about to be handed out, and the files as they leave them. */
export function offerCommits(fork: Fork, commits: readonly Commit[]): void {
  const last = new Map(commits.flatMap(({ changes }) => changes.map((change) => [change.path, change] as const)));
  offerChanges(fork, [...last.values()]);
  try {
    updateLedger(fork, (ledger) => {
      for (const commit of commits) ledger.commits.set(commit.id, identityOfCommit(commit));
    });
  } catch (error) {
    if (!hasCode(error, ...CANNOT_WRITE)) throw error;
  }
}
