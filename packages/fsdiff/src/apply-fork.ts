import { count, type ExitStatus, nearPath, notice } from "@paddock/cli";
import { applyToSource, type Fork, requireSource } from "@paddock/forks";
import type { Outcome } from "@paddock/patch";
import { toText } from "@paddock/sys";
import { compareFork, forkWord, reportLeftOut } from "./comparison.ts";
import { pointOutUnasked } from "./unasked.ts";

function reportOutcomes(fork: Fork, outcomes: Outcome[]): void {
  const marked = outcomes.filter(({ result }) => result === "marked").map(({ change }) => toText(change.path));
  const left = outcomes.flatMap((outcome) =>
    outcome.result === "left" ? [`${toText(outcome.change.path)}: ${outcome.reason}`] : [],
  );
  const applied = outcomes.length - left.length;
  if (applied > 0) notice(`applied ${count(applied, "file")} to ${nearPath(fork.source)}`);
  if (marked.length > 0)
    notice(`conflicts in ${count(marked.length, "file")}; look for the <<<<<<< markers`, ...marked);
  if (left.length > 0) {
    notice(
      `did not apply ${count(left.length, "file")}; yours ${left.length === 1 ? "is as it was" : "are as they were"}`,
      ...left,
      `to take the fork's side, make the same change by hand from ${forkWord(fork)}, or clear the cause and run this again`,
    );
  }
}

export function applyFork(fork: Fork, paths: string[], all: boolean): ExitStatus {
  requireSource(fork);
  const comparison = compareFork(fork, paths, all);
  if (comparison.changes.length + comparison.unreadable.length === 0) notice(comparison.whenEmpty);
  const outcomes = applyToSource(fork, comparison, {
    report(done) {
      reportOutcomes(fork, done);
      reportLeftOut(comparison);
    },
  });
  pointOutUnasked(fork, comparison.changes);
  return comparison.unreadable.length === 0 && outcomes.every(({ result }) => result === "applied") ? 0 : 1;
}
