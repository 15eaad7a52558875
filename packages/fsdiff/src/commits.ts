import { count, type ExitStatus, isTerminal, nearPath, notice, print, someOf, wantsColour } from "@paddock/cli";
import { asStored, type Commit, type Fork, findChanges, forkCommits, offerCommits, workIn } from "@paddock/forks";
import { mailChunks } from "@paddock/patch";
import { toText } from "@paddock/sys";
import { sameVersion } from "@paddock/tree";
import { forkWord, reportLeftOut } from "./comparison.ts";
import { destinationOf } from "./destination.ts";
import { page } from "./pager.ts";
import { findReader, outlive } from "./reader.ts";
import { readerView } from "./reader-view.ts";
import { pointOutUnasked } from "./unasked.ts";

/** Someone who takes the commits may believe that they have taken everything. */
function reportUncommitted(fork: Fork, commits: Commit[]): void {
  const last = new Map(commits.flatMap(({ changes }) => changes.map(({ path, after }) => [path, after] as const)));
  const found = findChanges(fork);
  reportLeftOut({ ...found, reverted: [], unreadable: [] });
  const paths = found.changes
    .filter(
      ({ path, after }) =>
        !last.has(path) ||
        ![after, asStored(after, last.get(path))].some((version) => sameVersion(last.get(path), version)),
    )
    .map(({ path }) => toText(path));
  if (paths.length === 0) return;
  notice(
    `left out uncommitted changes to ${count(paths.length, "file")}: ${someOf(paths)}`,
    `take them afterwards with \`fsdiff --apply ${forkWord(fork)}\``,
  );
}

function reportLimits(commits: Commit[]): void {
  const empty = commits.filter(({ changes }) => changes.length === 0).map(({ subject }) => subject);
  const submodules = [...new Set(commits.flatMap((commit) => commit.submodules))].map(toText);
  const shared = [...new Set(commits.flatMap((commit) => commit.onUsersEdits))].map(toText);
  if (empty.length > 0) notice(`left out ${count(empty.length, "commit")} with no change to take: ${someOf(empty)}`);
  if (submodules.length > 0)
    notice(`left out the move of ${count(submodules.length, "submodule")}: ${someOf(submodules)}`);
  if (shared.length > 0) notice(`\`git am\` needs your own edits of these committed first: ${someOf(shared)}`);
}

export async function writeCommits(fork: Fork, usePager: boolean): Promise<ExitStatus> {
  const commits = await forkCommits(fork);
  const destination = destinationOf(fork.source);
  const reader = findReader();
  // This comes first, because the source changes as soon as git has read the mail.
  reportLimits(commits);
  reportUncommitted(fork, commits);
  pointOutUnasked(
    fork,
    commits.flatMap(({ changes }) => changes),
  );
  if (commits.every(({ changes }) => changes.length === 0)) {
    const others = (await workIn(fork)).commits - commits.length;
    const where = `it has ${others} on other branches or in submodules; to take a branch's, check it out there`;
    notice(`${nearPath(fork.path)}: no commits to take`, ...(others > 0 ? [where] : []));
  } else if (isTerminal(1)) {
    await page(readerView(mailChunks(commits, { ...destination, forReader: true }), wantsColour(1)), usePager);
  } else {
    offerCommits(fork, commits, reader.kind === "kept");
    for (const chunk of mailChunks(commits, destination)) print(chunk);
    // Reading them again notes which have arrived.
    if (reader.kind === "applies" && outlive(reader.pid)) await forkCommits(fork);
  }
  return 0;
}
