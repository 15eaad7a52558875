import { Failure, nearPath, shellWord } from "@paddock/cli";
import { applyChanges, type FolderFacts, type Outcome } from "@paddock/patch";
import { DENIED, type Folder, isFolder, unless } from "@paddock/sys";
import type { Change } from "@paddock/tree";
import { manifestOf } from "./changes.ts";
import type { Fork } from "./fork.ts";
import { markTaken, offerChanges } from "./hand-out.ts";

export interface ApplyWatchers<One> {
  /** Sees the very versions that will be merged, before any is, and may throw. */
  check?(changes: readonly One[]): void;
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

/**
 * Merges changes of a fork into its source, and notes them as taken. The caller has had the turn since it found
 * them, so that an older version is never merged after a newer one.
 */
export function applyToSource<One extends Change>(
  fork: Fork,
  { changes, arrived = [] }: { changes: readonly One[]; arrived?: readonly Change[] },
  { check, report }: ApplyWatchers<One>,
): Outcome[] {
  const source = requireSource(fork);
  const outcomes: Outcome[] = [];
  try {
    // A run on a full disk can have merged these without noting it, and a later edit of their lines would collide.
    offerChanges(fork, arrived, false);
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
