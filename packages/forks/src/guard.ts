import { Failure, nearPath, shellWord } from "@paddock/cli";
import { claimFork, type Fork } from "./fork.ts";
import { occupantOf, occupants, ownLineage } from "./in-use.ts";
import { describeWork, type Work } from "./work.ts";

/** A fork is kept as it is, because of work in it or a process that uses it. */
export class Kept extends Failure {}

/** Takes the fork for this process alone. A forced caller goes on even where it cannot. */
export function requireIdle(fork: Fork, excused: ReadonlySet<number>, force: boolean): void {
  const isClaimed = claimFork(fork);
  if (force) return;
  const pid = occupantOf(fork, occupants(), excused)?.pid;
  if (isClaimed && pid === undefined) return;
  const problem = isClaimed ? `is in use by process ${pid}` : "is in use";
  const isOwn = pid !== undefined && ownLineage().has(pid);
  const nextStep = isOwn
    ? "that is your own shell: leave the fork first"
    : "wait until that has ended or left the fork";
  throw new Kept(nearPath(fork.path), problem, `${nextStep}, or use --force`);
}

/** `git am` then fails, since what the commits change is in the source already. */
export const isAllApplied = (work: Work): boolean => work.differs && work.changes.length === 0;

export function requireNoWork(fork: Fork, work: Work): void {
  const phrases = describeWork(work);
  if (phrases.length === 0) return;
  const path = shellWord(nearPath(fork.path));
  const ways = [
    work.commits > 0 &&
      (isAllApplied(work)
        ? `its files are applied: save the commits themselves with \`fsdiff --commits ${path} > FILE\``
        : `take the commits of its HEAD with \`fsdiff --commits ${path} | git am\``),
    work.changes.length > 0 && `take files with \`fsdiff --apply ${path}\``,
    work.reverted.length + work.overwritten.length > 0 && `see what was applied with \`fsdiff --all ${path}\``,
  ].filter(Boolean);
  const nextStep = `${ways.join(", ") || "copy what you need"}, or discard it all with --force`;
  throw new Kept(nearPath(fork.path), `has ${phrases.join(", ")}`, nextStep);
}
