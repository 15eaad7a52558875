import { Failure, t } from "@paddock/cli";
import { type BytePath, childPath, type Folder, isFile, isFolder, isLink, type Stat } from "@paddock/sys";
import { inWalkOrder, MAX_DEPTH, reasonFor, type Skipped } from "@paddock/tree";
import { type Exclusions, exclusionsOf, RULES_FILE } from "./exclusions.ts";
import type { Manifest } from "./manifest.ts";
import { Sighting } from "./sighting.ts";
import { loadSighting } from "./sighting-file.ts";
import type { Store } from "./store.ts";
import { survey } from "./survey.ts";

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
  const seen = last.successor(exclude);
  const scan: Scan = { seen, touched: [], gone: [], missed: [], unusedRules: rules.unused, isNews: false };
  const known = last.paths;
  const moved = last.vouchesForAny ? survey(root, last) : [];
  /** The first places in `known` and in `moved` that the walk has not passed. */
  let [next, nextMoved] = [0, 0];

  function dropUpTo(end: number): void {
    while (next < end) scan.gone.push(known[next++] as BytePath);
  }

  /** The place of a path in the last scan, or -1. What comes before it there is gone. */
  function meet(path: BytePath): number {
    while (next < known.length && known[next] !== path && inWalkOrder(known[next] as BytePath, path) < 0) {
      dropUpTo(next + 1);
    }
    return known[next] === path ? next++ : -1;
  }

  /** False where the entry is left out for a reason that may end without its folder being touched. */
  function visit(path: BytePath, depth: number, sameRules: boolean): boolean {
    const was = meet(path);
    const end = was < 0 ? next : last.endOf(was);
    while ((moved[nextMoved] ?? was) < was) nextMoved++;
    if (was >= 0 && sameRules && (moved[nextMoved] ?? end) >= end) {
      seen.addFrom(last, was, end);
      next = end;
      return true;
    }
    const index = seen.paths.length;
    let outcome: Missed["reason"] | "searched" | undefined;
    try {
      outcome = look(path, was, end, depth, sameRules);
    } catch (error) {
      if (depth === 0) throw error;
      outcome = reasonFor(error);
    }
    if (outcome) {
      seen.paths.length = index;
      while ((scan.touched.at(-1) ?? -1) >= index) scan.touched.pop();
      if (outcome !== "searched") scan.missed.push({ path, reason: outcome });
    }
    if (was >= 0 && seen.paths.length === index) scan.gone.push(path);
    dropUpTo(end);
    return outcome === undefined;
  }

  function look(path: BytePath, was: number, end: number, depth: number, sameRules: boolean) {
    const stat = root.stat(path);
    if (!stat) return "vanished";
    if (stat.inode === store.inode && stat.device === store.device) return undefined;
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
      const hasNewRules = sameRules && names.includes(RULES_FILE) && !last.has(childPath(path, RULES_FILE));
      const areSame = sameRules && !hasNewRules;
      for (const name of names) isSettled = visit(childPath(path, name), depth + 1, areSame) && isSettled;
    } else if (isFolder(stat)) {
      while (next < end) isSettled = visit(known[next] as BytePath, depth + 1, true) && isSettled;
    }
    if (!isSettled) seen.doubt(index);
    if (verdict === "search" && seen.paths.length === index + 1) return "searched";
    scan.isNews ||= !isUntouched && !(was >= 0 && last.isDoubted(was));
    return undefined;
  }

  const sameRules =
    last.vouchesForAny &&
    JSON.stringify(exclude) === JSON.stringify(last.exclude) &&
    !moved.some((index) => known[index]?.endsWith(RULES_FILE));
  if (!visit("", 0, sameRules)) throw new Failure(root.path, t`was removed while it was being read`);
  scan.isNews ||= !sameRules || scan.gone.length > 0;
  return scan;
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
