import { Failure, t } from "@paddock/cli";
import { type BytePath, childPath, type Folder, isFile, isFolder, isLink, lastName, type Stat } from "@paddock/sys";
import { inWalkOrder, MAX_DEPTH, reasonFor, type Skipped } from "@paddock/tree";
import { type Exclusions, exclusionsOf, RULES_FILE } from "./exclusions.ts";
import type { Manifest } from "./manifest.ts";
import { isStage } from "./names.ts";
import { Sighting } from "./sighting.ts";
import { Draft } from "./sighting-draft.ts";
import { loadSighting } from "./sighting-file.ts";
import type { Store } from "./store.ts";

/** Something in the source that is not in a snapshot, though no rule excludes it. */
export interface Missed {
  path: BytePath;
  reason: Skipped["reason"] | "too deep" | "name refused";
}

export interface Scan {
  seen: Sighting;
  /** The places in `seen` of all that the last scan cannot vouch for. */
  touched: number[];
  /** What the last scan saw, and this one does not. */
  gone: BytePath[];
  missed: Missed[];
  /** The folders in which a restore gathers files, or did until it was killed. No snapshot holds them. */
  stages: BytePath[];
  unusedRules: Exclusions["unused"];
  /** Whether the next scan would gain from knowing this one rather than the last. */
  isNews: boolean;
}

/**
 * Walks the source in step with the last scan. A folder that is untouched holds the same names, and under
 * the same rules the same of them are excluded, so only the ways to what is touched are walked.
 * `store` is the store's own folder, which may lie inside.
 */
function scanSource(root: Folder, last: Sighting, exclude: readonly string[], store: Stat): Scan {
  const rules = exclusionsOf(root, exclude);
  const seen = new Draft(last);
  const unsettled: number[] = [];
  const scan: Omit<Scan, "seen"> = {
    touched: [],
    gone: [],
    missed: [],
    stages: [],
    unusedRules: rules.unused,
    isNews: false,
  };
  const known = last.paths;
  const moved = last.vouchesForAny ? last.survey(root) : [];
  /** The first places in `known` and in `moved` that the walk has not passed. */
  let [next, nextMoved] = [0, 0];

  function dropUpTo(end: number): void {
    while (next < end) scan.gone.push(known.at(next++));
  }

  /** The place of a path in the last scan, or -1. What comes before it there is gone. */
  function meet(path: BytePath): number {
    for (; next < known.length; dropUpTo(next + 1)) {
      const other = known.at(next);
      if (other === path) return next++;
      if (inWalkOrder(other, path) > 0) break;
    }
    return -1;
  }

  /** The first place from `start` on that the last scan cannot vouch for. */
  function firstMoved(start: number): number {
    while ((moved[nextMoved] ?? start) < start) nextMoved++;
    return moved[nextMoved] ?? known.length;
  }

  /** Visits what is known to be in an untouched folder. Each run of untouched entries is taken over in one piece. */
  function visitKnown(folder: BytePath, end: number, depth: number): boolean {
    let isSettled = true;
    while (next < end) {
      const place = Math.min(firstMoved(next), end);
      const path = place < end ? known.at(place) : undefined;
      const slash = path?.indexOf("/", folder.length + 1) ?? -1;
      const stop = slash < 0 ? place : known.placeOf((path as BytePath).slice(0, slash));
      seen.keep(next, stop);
      next = stop;
      if (next < end) isSettled = visit(known.at(next), depth, true) && isSettled;
    }
    return isSettled;
  }

  /** False where the entry is left out for a reason that may end without its folder being touched. */
  function visit(path: BytePath, depth: number, sameRules: boolean): boolean {
    const was = meet(path);
    const end = was < 0 ? next : known.endOf(was);
    if (was >= 0 && sameRules && firstMoved(was) >= end) {
      seen.keep(was, end);
      next = end;
      return true;
    }
    const index = seen.length;
    let outcome: Missed["reason"] | "unwanted" | undefined;
    try {
      outcome = look(path, was, end, depth, sameRules);
    } catch (error) {
      if (depth === 0) throw error;
      outcome = reasonFor(error);
    }
    if (outcome) {
      seen.length = index;
      while ((scan.touched.at(-1) ?? -1) >= index) scan.touched.pop();
      while ((unsettled.at(-1) ?? -1) >= index) unsettled.pop();
      if (outcome !== "unwanted") scan.missed.push({ path, reason: outcome });
    }
    if (was >= 0 && seen.length === index) scan.gone.push(path);
    dropUpTo(end);
    return outcome === undefined;
  }

  function look(path: BytePath, was: number, end: number, depth: number, sameRules: boolean) {
    const stat = root.stat(path);
    if (!stat) return "vanished";
    if (stat.inode === store.inode && stat.device === store.device) return undefined;
    if (isFolder(stat) && isStage(lastName(path))) {
      scan.stages.push(path);
      return "unwanted";
    }
    const isUntouched = was >= 0 && last.vouchesFor(was, stat);
    const verdict = depth === 0 ? "save" : rules.verdict(path, isFolder(stat));
    if (verdict === "exclude") return undefined;
    if (!isFolder(stat) && !isFile(stat) && !isLink(stat)) return "special";
    if (isFolder(stat) && depth >= MAX_DEPTH) return "too deep";
    const names = isFolder(stat) && !(isUntouched && sameRules) ? root.list(path) : undefined;
    const index = seen.add(path, stat);
    if (!isUntouched) scan.touched.push(index);
    let isSettled = true;
    if (names) {
      const hasNewRules = sameRules && names.includes(RULES_FILE) && known.placeOf(childPath(path, RULES_FILE)) < 0;
      const areSame = sameRules && !hasNewRules;
      for (const name of names) isSettled = visit(childPath(path, name), depth + 1, areSame) && isSettled;
    } else if (isFolder(stat)) isSettled = visitKnown(path, end, depth + 1);
    if (!isSettled) unsettled.push(index);
    if (verdict === "search" && seen.length === index + 1) return "unwanted";
    scan.isNews ||= !isUntouched && !(was >= 0 && last.isDoubted(was));
    return undefined;
  }

  const sameRules =
    last.vouchesForAny &&
    JSON.stringify(exclude) === JSON.stringify(last.exclude) &&
    !moved.some((index) => known.at(index).endsWith(RULES_FILE));
  if (!visit("", 0, sameRules)) throw new Failure(root.path, t`was removed while it was being read`);
  scan.isNews ||= !sameRules || scan.gone.length > 0;
  const sighting = seen.finish(exclude);
  for (const index of unsettled) sighting.doubt(index);
  return { ...scan, seen: sighting };
}

/** Scans the source against a snapshot of it, or against nothing. */
export function scanAgainst(store: Store, source: Folder, base?: { name: string; manifest: Manifest }): Scan {
  const last = (base && loadSighting(store, base.name)) ?? Sighting.of(base?.manifest.entries() ?? []);
  return scanSource(source, last, store.settings.exclude, store.root.stat("") as Stat);
}

/** The result of `action`, or why the entry that it is about could not be read. */
export function attempt<T>(action: () => T): T | Skipped["reason"] {
  try {
    return action();
  } catch (error) {
    return reasonFor(error);
  }
}
