import { count, type ExitStatus, isTerminal, nearPath, notice, print, someOf, wantsColour } from "@paddock/cli";
import { type Commit, type Fork, findChanges, forkCommits, offerCommits } from "@paddock/forks";
import { mailChunks } from "@paddock/patch";
import { toText } from "@paddock/sys";
import { sameVersion } from "@paddock/tree";
import { forkWord, reportLeftOut } from "./comparison.ts";
import { destinationOf } from "./destination.ts";
import { page } from "./pager.ts";
import { readerView } from "./reader-view.ts";
import { pointOutUnasked } from "./unasked.ts";

/** Someone who takes the commits may believe that they have taken everything. */
function reportUncommitted(fork: Fork, commits: Commit[]): void {
  const last = new Map(commits.flatMap(({ changes }) => changes.map(({ path, after }) => [path, after] as const)));
  const found = findChanges(fork);
  reportLeftOut({ ...found, reverted: [], unreadable: [] });
  const paths = found.changes
    .filter(({ path, after }) => !last.has(path) || !sameVersion(last.get(path), after))
    .map(({ path }) => toText(path));
  if (paths.length === 0) return;
  notice(
    `left out uncommitted changes to ${count(paths.length, "file")}: ${someOf(paths)}`,
    `take them afterwards with \`fsdiff --apply ${forkWord(fork)}\``,
  );
}

export async function writeCommits(fork: Fork, usePager: boolean): Promise<ExitStatus> {
  const commits = await forkCommits(fork);
  const destination = destinationOf(fork.source);
  const empty = commits.filter(({ changes }) => changes.length === 0);
  if (empty.length === commits.length) {
    notice(`${nearPath(fork.path)}: no commits to take`);
  } else if (isTerminal(1)) {
    await page(readerView(mailChunks(commits, { ...destination, forReader: true }), wantsColour(1)), usePager);
  } else {
    offerCommits(fork, commits);
    for (const chunk of mailChunks(commits, destination)) print(chunk);
  }
  if (empty.length > 0) {
    notice(
      `left out ${count(empty.length, "commit")} with no change to take: ${someOf(empty.map(({ subject }) => subject))}`,
    );
  }
  reportUncommitted(fork, commits);
  pointOutUnasked(
    fork,
    commits.flatMap(({ changes }) => changes),
  );
  return 0;
}
