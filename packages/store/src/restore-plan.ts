import { type BytePath, type Folder, isFolder, isWithin, type Stat, toText, typeOf, withinAny } from "@paddock/sys";
import type { Tree } from "@paddock/tree";
import { damageTo, ifReadable, sameAt } from "./contents.ts";
import type { Entry } from "./manifest.ts";
import { onWayOrBelow } from "./reading.ts";
import { hasLostObjects, isIntact, repositoryOf } from "./repositories.ts";
import { attempt, type Scan } from "./scan.ts";
import { type Loss, lossIn } from "./wipes.ts";

/** "adjust" changes only a mode or a time. */
export interface Step {
  action: "create" | "replace" | "adjust" | "remove";
  path: BytePath;
  isFolder: boolean;
}

/** A path that stays different from the snapshot, and why. */
export interface Left {
  path: BytePath;
  reason: "excluded" | "unsaved" | "occupied" | "damaged" | "failed";
  /** For "failed": the system's words. */
  problem?: string;
}

/** What a snapshot of the target would hold now. */
export interface Present {
  /** The scan behind it, where that was against the latest snapshot. */
  scan: Scan | undefined;
  stages: Scan["stages"];
  /** What is asked for and the way to it, in walk order, each with whether it is surely as the latest snapshot has it. */
  paths: Tree<boolean>;
  /** In the latest snapshot. */
  digestOf(path: BytePath): string | undefined;
  /** Whether it is there, but cannot be saved. */
  isMissed(path: BytePath): boolean;
  /** Whether the snapshot was not meant to hold a path, or could not. It is no newcomer, then. */
  wasLeftOut(path: BytePath, isFolder: boolean): boolean;
}

export interface Goal {
  from: Folder;
  /** Undefined where it is not there yet. */
  target: Folder | undefined;
  /** The paths that were asked for. */
  tops: BytePath[];
  wanted: Tree<Entry>;
  /** Without it nothing is saved first, so nothing that is there is touched. */
  present: Present | undefined;
  /** The .git folders to restore though they look intact. */
  halfRestored: BytePath[];
}

export interface Plan {
  /** Removals come first, children before their folder. The rest is in walk order. */
  steps: Step[];
  left: Left[];
  /** The intact .git folders that differ from the snapshot. */
  spared: BytePath[];
  /** The folders that get their mode and time at the end. */
  folders: BytePath[];
}

function differenceOf({ from, target, present }: Goal, path: BytePath, entry: Entry, live: Stat) {
  if (typeOf(live) !== typeOf(entry)) return "replace";
  if (isFolder(entry)) return live.mode === entry.mode ? undefined : "adjust";
  const digest = entry.digest && present?.paths.get(path) && present.digestOf(path);
  const isSame = () => (entry.digest ? !damageTo(target as Folder, path, entry) : sameAt(target as Folder, from, path));
  if (live.size !== entry.size || !(digest ? digest === entry.digest : isSame())) return "replace";
  if (live.mode === entry.mode && live.mtime === entry.mtime) return undefined;
  // A file with another name may be somebody else's too.
  return live.links > 1 && present ? "replace" : "adjust";
}

/** What would make the target equal to a snapshot. It changes nothing. */
export function planRestore(goal: Goal): Plan {
  const { from, target, tops, wanted, present, halfRestored } = goal;
  const plan: Plan = { steps: [], left: [], spared: [], folders: [] };
  const isAskedFor = withinAny(tops);
  const isNamed = onWayOrBelow(tops.filter((top) => repositoryOf(top) !== undefined));
  const intact = new Map<BytePath, boolean>();

  /** The intact repository that a path belongs to, unless it was named. */
  function guardOf(path: BytePath): BytePath | undefined {
    const git = repositoryOf(path);
    if (git === undefined || !target || !present) return undefined;
    if (isNamed(path)) return undefined;
    if (!intact.has(git)) intact.set(git, !halfRestored.includes(git) && isIntact(target, from, git));
    return intact.get(git) ? git : undefined;
  }
  function add(action: Step["action"], path: BytePath, entry: { mode: number }): void {
    const git = guardOf(path);
    if (git === undefined) plan.steps.push({ action, path, isFolder: isFolder(entry) });
    else if (!plan.spared.includes(git)) plan.spared.push(git);
  }

  for (const path of [...(present?.paths.keys() ?? [])].reverse()) {
    const live = !wanted.has(path) && isAskedFor(path) && attempt(() => target?.stat(path));
    if (typeof live === "object" && !present?.wasLeftOut(path, isFolder(live))) add("remove", path, live);
  }

  // On a disk that ignores case, a wanted name can lead to a file that is about to be removed.
  const folded = (path: BytePath) => toText(path).normalize().toLowerCase();
  const removed = new Set(plan.steps.map(({ path }) => folded(path)));
  const isAlias = (path: BytePath) => removed.size > 0 && !present?.paths.has(path) && removed.has(folded(path));

  let blocked: BytePath | undefined;
  // Nothing is looked for below a folder that is not there.
  let absent: BytePath | undefined;
  for (const [path, entry] of wanted) {
    if (blocked !== undefined && isWithin(path, blocked)) continue;
    const isAbsent = absent !== undefined && isWithin(path, absent);
    const live = isAbsent || isAlias(path) ? undefined : attempt(() => target?.stat(path));
    if (!live && !isAbsent) absent = path;
    const action = typeof live === "object" ? differenceOf(goal, path, entry, live) : live ? "replace" : "create";
    const isSaved = present?.paths.has(path) ?? false;
    if (action === "replace" && !isSaved) {
      blocked = path;
      const reason = !present ? "occupied" : live === "unreadable" || present.isMissed(path) ? "unsaved" : "excluded";
      if (guardOf(path) === undefined) plan.left.push({ path, reason });
      continue;
    }
    const isOurs = action === "create" || action === "replace" || (isSaved && isAskedFor(path));
    if (action && isOurs) add(action, path, entry);
    if (isOurs && isFolder(entry) && guardOf(path) === undefined) plan.folders.push(path);
  }
  return plan;
}

/** What a plan that is not yet carried out takes from its target. */
export const lossBy = ({ steps }: Plan, { from, target, wanted }: Goal): Loss =>
  lossIn(
    steps.map(({ action, path }) => [
      path,
      action === "create" ? undefined : ifReadable(() => target?.stat(path)),
      wanted.get(path),
    ]),
    () => hasLostObjects(target as Folder, from, ".git"),
  );
