import { count, type ExitStatus, Failure, nearPath, notice } from "@paddock/cli";
import { type Fork, manifestOf, markTaken, offerChanges } from "@paddock/forks";
import { applyChanges, type FolderFacts, type Outcome } from "@paddock/patch";
import { DENIED, isFolder, toText, unless } from "@paddock/sys";
import { compareFork, forkWord, reportLeftOut } from "./comparison.ts";
import { pointOutUnasked } from "./unasked.ts";

function folderFacts(fork: Fork): FolderFacts {
  const isAFolder = (entry: { mode: number } | undefined) => entry !== undefined && isFolder(entry);
  return {
    wasFolder: (path) => isAFolder(manifestOf(fork).get(path)),
    staysFolder: (path) => isAFolder(unless(DENIED, () => fork.root.stat(path))),
  };
}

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
  const source = fork.sourceFolder;
  if (!source) {
    throw new Failure(fork.source, "the source is gone", `save the changes with \`fsdiff ${forkWord(fork)} >FILE\``);
  }
  const comparison = compareFork(fork, paths, all);
  const outcomes: Outcome[] = [];
  try {
    if (comparison.changes.length > 0) {
      const changes = offerChanges(fork, comparison.changes, false);
      for (const outcome of applyChanges(changes, source, fork.baseFolder, folderFacts(fork))) outcomes.push(outcome);
    } else if (comparison.unreadable.length === 0) {
      notice(comparison.whenEmpty);
    }
  } finally {
    reportOutcomes(fork, outcomes);
    reportLeftOut(comparison);
    markTaken(
      fork,
      outcomes.filter(({ result }) => result !== "left").map(({ change }) => change),
    );
  }
  pointOutUnasked(fork, comparison.changes);
  return comparison.unreadable.length === 0 && outcomes.every(({ result }) => result === "applied") ? 0 : 1;
}
