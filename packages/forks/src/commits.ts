import { Failure, nearPath } from "@paddock/cli";
import { type Blob, blobsAt, type CommitInfo, changesOf, commitsBetween, unpackBlobs } from "@paddock/gitdir";
import { type BytePath, parentPath, unless } from "@paddock/sys";
import { type Change, sameVersion, type Version } from "@paddock/tree";
import type { Books } from "./arrival.ts";
import { arrivedCommits, identityOfCommit } from "./arrived-commits.ts";
import { openBooks } from "./changes.ts";
import type { Fork } from "./fork.ts";
import { type GitView, idsOf, mayHaveGitWork, withGitView } from "./git-view.ts";
import { offerChanges, updateLedger } from "./hand-out.ts";
import { CANNOT_WRITE, saveIfPossible } from "./ledger.ts";
import { baseVersion } from "./scan.ts";
import { asStored, withoutUsersEdits } from "./users-edits.ts";
import { mustNotTravel } from "./withheld.ts";

export interface Commit extends CommitInfo {
  changes: Change[];
  /** Submodules that it moves, which no mail carries. */
  submodules: BytePath[];
  /** Files whose changes build on edits that the user had not committed when the fork was made. */
  onUsersEdits: BytePath[];
}

type Side = Version | undefined;

function readCommits(books: Books, view: GitView): Commit[] {
  const { fork, manifest } = books;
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

  const wasStashed = now.stashes.some((id) => !start.stashes.includes(id));

  function addChange(commit: Commit, change: Change): void {
    const { path } = change;
    const head = versionOf(atStart.get(path));
    const base = asStored(baseVersion(fork, manifest, path), head ?? change.after);
    if (!head && !base && mustNotTravel(path, exists)) return;
    const isClean = accounted.has(path) || sameVersion(head, base);
    const own = isClean ? undefined : withoutUsersEdits(head, base, change, wasStashed);
    if (own?.isWhole) accounted.add(path);
    if (own && sameVersion(own.change.before, own.change.after)) return;
    commit.changes.push(own?.change ?? change);
    if (!isClean) commit.onUsersEdits.push(path);
  }

  const commits = infos.map((info) => {
    const commit: Commit = { ...info, changes: [], submodules: [], onUsersEdits: [] };
    for (const { path, before, after, isSubmodule } of blobChanges.get(info.id) ?? []) {
      if (isSubmodule) commit.submodules.push(path);
      if (before || after) addChange(commit, { path, before: versionOf(before), after: versionOf(after) });
    }
    return commit;
  });
  const arrived = arrivedCommits(books, view);
  const newlyArrived = [...arrived]
    .flatMap((id) => books.ledger.commits.get(id) ?? [])
    .filter((offered) => !offered.arrived);
  for (const offered of newlyArrived) offered.arrived = true;
  if (newlyArrived.length > 0) saveIfPossible(fork, books.ledger);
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
export function offerCommits(fork: Fork, commits: readonly Commit[], isKept: boolean): void {
  const last = new Map(commits.flatMap(({ changes }) => changes.map((change) => [change.path, change] as const)));
  offerChanges(fork, [...last.values()], isKept);
  const identities = new Set(commits.map(identityOfCommit));
  unless(CANNOT_WRITE, () =>
    updateLedger(fork, (ledger) => {
      // An amended commit takes the place of its earlier form, which the source could not tell from it.
      for (const [id, { identity, arrived }] of ledger.commits)
        if (!arrived && identities.has(identity)) ledger.commits.delete(id);
      for (const commit of commits)
        ledger.commits.set(commit.id, { identity: identityOfCommit(commit), arrived: false });
    }),
  );
}
