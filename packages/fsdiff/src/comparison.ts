import { realpathSync } from "node:fs";
import { count, Failure, nearPath, notice, shellWord, someOf } from "@paddock/cli";
import { type Fork, findChanges, pathsKnownTo } from "@paddock/forks";
import { type BytePath, Folder, isWithin, keepHeapSmall, MISSING, toText, unless } from "@paddock/sys";
import { type Change, compareFolders } from "@paddock/tree";
import { type PathFilter, pathFilter } from "./path-filter.ts";

const LEFT_OUT = ["ignored", "withheld", "reverted", "unreadable"] as const;

type Found = { changes: Change[]; arrived?: Change[] } & Record<(typeof LEFT_OUT)[number], BytePath[]>;

export interface Comparison extends Found {
  fork?: Fork;
  /** The folder that a patch is meant for, where that is known. */
  target: string | undefined;
  whenEmpty: string;
}

export const forkWord = (fork: Fork): string => shellWord(nearPath(fork.path));

function narrowed(found: Found, filter: PathFilter | undefined): Found {
  if (!filter) return found;
  const chosen = { ...found, changes: found.changes.filter(({ path }) => filter.isChosen(path)) };
  for (const kind of LEFT_OUT) chosen[kind] = found[kind].filter(filter.leadsToChosen);
  return chosen;
}

export function compareFork(fork: Fork, paths: string[], all: boolean): Comparison {
  const filter = paths.length > 0 ? pathFilter(paths, [fork.path, fork.source], pathsKnownTo(fork)) : undefined;
  const found = narrowed(findChanges(fork, { all, within: filter?.within }), filter);
  const whenEmpty = `${nearPath(fork.path)}: no changes ${all ? "" : "to take "}${paths.length > 0 ? "there" : ""}`;
  return { ...found, fork, target: fork.source, whenEmpty: whenEmpty.trimEnd() };
}

function openOperand(path: string): Folder {
  const folder = unless(MISSING, () => Folder.open(path));
  if (folder) return folder;
  throw new Failure(
    path || '""',
    "no such folder",
    "two operands are two folders to compare; to choose paths, put -- before them",
  );
}

export function compareOldNew(oldPath: string, newPath: string, paths: string[]): Comparison {
  keepHeapSmall();
  const [old, fresh] = [openOperand(oldPath), openOperand(newPath)];
  const roots = [realpathSync.native(newPath), realpathSync.native(oldPath)];
  const filter = paths.length > 0 ? pathFilter(paths, roots) : undefined;
  const found = compareFolders(old, fresh, filter?.leadsToChosen);
  return {
    ...narrowed({ ...found, ignored: [], withheld: [], reverted: [] }, filter),
    // Run inside one of the two, the patch is for that one: forwards or, with `git apply -R`, backwards.
    target: roots.toSorted((a, b) => b.length - a.length).find((root) => isWithin(process.cwd(), root)),
    whenEmpty: "no changes",
  };
}

/** Names on standard error what differs, or may, and is not among the changes. */
export function reportLeftOut({ ignored, withheld, reverted, unreadable }: Found): void {
  function report(paths: BytePath[], what: string, ...nextStep: string[]): void {
    if (paths.length > 0)
      notice(`left out ${count(paths.length, "path")} ${what}: ${someOf(paths.map(toText))}`, ...nextStep);
  }
  report(ignored, "that git ignores");
  report(withheld, "from which git could run code");
  report(reverted, "whose changes you took, and the source no longer has", "--all brings them back");
  report(unreadable, "that cannot be read", "the changes are incomplete: allow reading with chmod, then try again");
}
