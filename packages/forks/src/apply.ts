import { Failure, nearPath, shellWord } from "@paddock/cli";
import { applyChanges, type FolderFacts, type Outcome } from "@paddock/patch";
import { DENIED, type Folder, isFolder, unless } from "@paddock/sys";
import type { Change } from "@paddock/tree";
import { manifestOf } from "./changes.ts";
import type { Fork } from "./fork.ts";
import { markTaken, offerChanges } from "./hand-out.ts";

export interface ApplyWatchers {
  /** Sees the very versions that will be merged, before any is, and may throw. */
  check?(changes: readonly Change[]): void;
  /** Gets what was done, even where an error cut it short. */
  report(outcomes: Outcome[]): void;
}

function folderFacts(fork: Fork): FolderFacts {
  const isAFolder = (entry: { mode: number } | undefined) => entry !== undefined && isFolder(entry);
  return {
    wasFolder: (path) => isAFolder(manifestOf(fork).get(path)),
    staysFolder: (path) => isAFolder(unless(DENIED, () => fork.root.stat(path))),
  };
}

export function requireSource(fork: Fork): Folder {
  if (fork.sourceFolder) return fork.sourceFolder;
  const step = `save the changes with \`fsdiff ${shellWord(nearPath(fork.path))} >FILE\``;
  throw new Failure(fork.source, "the source is gone", step);
}

/** Merges changes of a fork into its source, and notes them as taken. */
export function applyToSource(fork: Fork, changes: readonly Change[], { check, report }: ApplyWatchers): Outcome[] {
  const source = requireSource(fork);
  const outcomes: Outcome[] = [];
  try {
    const offered = offerChanges(fork, changes, false);
    check?.(offered);
    if (offered.length > 0)
      for (const outcome of applyChanges(offered, source, fork.baseFolder, folderFacts(fork))) outcomes.push(outcome);
  } finally {
    report(outcomes);
    markTaken(
      fork,
      outcomes.filter(({ result }) => result !== "left").map(({ change }) => change),
    );
  }
  return outcomes;
}
