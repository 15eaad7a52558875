import { Failure } from "@paddock/cli";
import { type BytePath, childPath, type Folder, isFile, isFolder, isLink, isWithin, type Stat } from "@paddock/sys";
import { inWalkOrder, MAX_DEPTH, reasonFor, type Skipped } from "@paddock/tree";
import { type Exclusions, exclusionsOf, RULES_FILE } from "./exclusions.ts";
import type { Sighting } from "./sighting.ts";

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
 * the same rules the same of them are excluded, so most of a large tree costs one stat for each entry.
 * `store` is the store's own folder, which may lie inside.
 */
export function scanSource(root: Folder, last: Sighting, exclude: readonly string[], store: Stat): Scan {
  const rules = exclusionsOf(root, exclude);
  const seen = last.successor(exclude);
  const scan: Scan = { seen, touched: [], gone: [], missed: [], unusedRules: rules.unused, isNews: false };
  const known = last.paths;
  const knownRules = new Set<BytePath>();
  let next = 0;

  function areRulesUntouched(): boolean {
    return known.every((path, index) => {
      if (!path.endsWith(RULES_FILE)) return true;
      knownRules.add(path);
      const stat = attempt(() => root.stat(path));
      return typeof stat === "object" && last.vouchesFor(index, stat);
    });
  }

  /** The place of a path in the last scan, or -1. What comes before it there is gone. */
  function meet(path: BytePath): number {
    while (known[next] !== path) {
      const other = known[next];
      if (other === undefined || inWalkOrder(other, path) > 0) return -1;
      scan.gone.push(other);
      next++;
    }
    return next++;
  }

  const isNextBelow = (folder: BytePath) => next < known.length && isWithin(known[next] as BytePath, folder);

  /** False where the entry is left out for a reason that may end without its folder being touched. */
  function visit(path: BytePath, depth: number, sameRules: boolean): boolean {
    const was = meet(path);
    const index = seen.paths.length;
    let outcome: Missed["reason"] | "searched" | undefined;
    try {
      outcome = look(path, was, depth, sameRules);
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
    if (was >= 0 && (outcome || scan.touched.at(-1) === index || seen.paths.length === index)) {
      while (isNextBelow(path)) scan.gone.push(known[next++] as BytePath);
    }
    return outcome === undefined;
  }

  function look(path: BytePath, was: number, depth: number, sameRules: boolean) {
    const stat = root.stat(path);
    if (!stat) return "vanished";
    if (stat.inode === store.inode && stat.device === store.device) return undefined;
    const isUntouched = was >= 0 && last.vouchesFor(was, stat);
    const verdict = (isUntouched && sameRules) || depth === 0 ? "save" : rules.verdict(path, isFolder(stat));
    if (verdict === "exclude") return undefined;
    if (!isFolder(stat) && !isFile(stat) && !isLink(stat)) return "special";
    if (isFolder(stat) && depth >= MAX_DEPTH) return "too deep";
    const names = isFolder(stat) && !(isUntouched && sameRules) ? root.list(path) : undefined;
    const index = seen.add(path, stat);
    if (!isUntouched) scan.touched.push(index);
    if (isFolder(stat) && !visitChildren(path, names, depth + 1, sameRules)) seen.doubt(index);
    if (verdict === "search" && seen.paths.length === index + 1) return "searched";
    scan.isNews ||= !isUntouched && !(was >= 0 && last.isDoubted(was));
    return undefined;
  }

  function visitChildren(folder: BytePath, names: BytePath[] | undefined, depth: number, sameRules: boolean): boolean {
    let isSettled = true;
    if (!names) {
      while (isNextBelow(folder)) isSettled = visit(known[next] as BytePath, depth, true) && isSettled;
      return isSettled;
    }
    const hasNewRules = names.includes(RULES_FILE) && !knownRules.has(childPath(folder, RULES_FILE));
    for (const name of names) isSettled = visit(childPath(folder, name), depth, sameRules && !hasNewRules) && isSettled;
    while (isNextBelow(folder)) scan.gone.push(known[next++] as BytePath);
    return isSettled;
  }

  const sameRules = JSON.stringify(exclude) === JSON.stringify(last.exclude) && areRulesUntouched();
  if (!visit("", 0, sameRules)) throw new Failure(root.path, "was removed while it was being read");
  scan.isNews ||= !sameRules || scan.gone.length > 0;
  return scan;
}

/** The result of `action`, or why the entry that it is about could not be read. */
export function attempt<T>(action: () => T): T | Skipped["reason"] {
  try {
    return action();
  } catch (error) {
    return reasonFor(error);
  }
}
