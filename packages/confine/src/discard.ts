import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { count, Failure, nearPath, notice, shellWord, toFailure } from "@paddock/cli";
import {
  type Commit,
  describeWork,
  type Fork,
  forkCommits,
  isHeld,
  occupantOf,
  occupants,
  patchPrefix,
  removeFork,
  requireDisposable,
  type Work,
  workIn,
} from "@paddock/forks";
import { findRepository, hashOf, repositoryConfig } from "@paddock/gitdir";
import { mailChunks, patchChunks } from "@paddock/patch";
import { Folder, replaceFile, syncFileSystem, timedName } from "@paddock/sys";
import { liveVersion, putVersion, writeChunks } from "@paddock/tree";

/** The work that neither a patch, a mailbox nor a copy of the ignored files would hold. */
function beyondSaving(work: Work, commits: readonly Commit[]): string[] {
  const unsaved = work.commits - commits.filter(({ changes }) => changes.length > 0).length;
  // One new branch is only the name that the saved commits were made under.
  const branches = commits.length > 0 && work.branches.length === 1 ? [] : work.branches;
  const share = unsaved < work.commits ? `${unsaved} of its ` : "its ";
  return [
    ...(unsaved > 0 ? [`${share}${count(work.commits, "commit")} (empty, merged, or not on the current branch)`] : []),
    ...describeWork({ ...work, changes: [], ignored: [], commits: 0, branches }),
  ];
}

/** Saves work in a new folder of `saved`, on disk for good. Returns a line for each kind. */
function save(saved: Folder, fork: Fork, work: Work, commits: readonly Commit[]): string[] {
  const name = timedName(basename(fork.path), (taken) => saved.stat(taken) !== undefined);
  const repository = findRepository(fork.source);
  const options = { prefix: patchPrefix(fork), objectFormat: hashOf(repository ? repositoryConfig(repository) : []) };
  const lines: string[] = [];
  const write = (file: string, chunks: Iterable<Buffer>) => {
    replaceFile(saved, `${name}/${file}`, (fd) => writeChunks(fd, chunks));
    return shellWord(saved.nameOf(`${name}/${file}`));
  };
  saved.mkdir(name, 0o700);
  if (work.changes.length > 0) {
    lines.push(
      `${count(work.changes.length, "changed file")}: git apply ${write("changes.patch", patchChunks(work.changes, options))}`,
    );
  }
  if (commits.length > 0) {
    lines.push(
      `or, as ${count(commits.length, "commit")}: git am ${write("commits.mbox", mailChunks(commits, options))}`,
    );
  }
  for (const path of work.ignored) {
    const stat = fork.root.stat(path);
    if (stat) putVersion(saved, `${name}/ignored/${path}`, liveVersion(fork.root, path, stat));
  }
  if (work.ignored.length > 0)
    lines.push(`${count(work.ignored.length, "ignored file")}: ${saved.nameOf(`${name}/ignored`)}`);
  syncFileSystem(saved.fd);
  return lines;
}

/** Saves a fork's work under `state`, and removes the fork. False, with a line on why, where it has to be kept. */
export async function discard(fork: Fork, state: string): Promise<boolean> {
  const path = nearPath(fork.path);
  let lines: string[] = [];
  try {
    if (isHeld(fork) || occupantOf(fork, occupants(), new Set([process.pid]))) throw new Failure("", "it is in use");
    await requireDisposable(fork, true);
    const work = await workIn(fork);
    const commits = work.commits > 0 ? await forkCommits(fork) : [];
    const rest = beyondSaving(work, commits);
    if (rest.length > 0) throw new Failure("", `removing it would lose ${rest.join(", ")}`);
    if (describeWork(work).length > 0) {
      mkdirSync(join(state, "saved"), { recursive: true, mode: 0o700 });
      lines = Folder.with(join(state, "saved"), (saved) => save(saved, fork, work, commits));
    }
  } catch (error) {
    notice(`keeping ${path}: ${toFailure(error).message}`);
    return false;
  }
  removeFork(fork);
  notice(`removed ${path}, ${lines.length > 0 ? "and saved its work" : "which was unchanged"}`, ...lines);
  return true;
}
