import { lstatSync } from "node:fs";
import { dirname } from "node:path";
import { Failure } from "@paddock/cli";
import { DENIED, MISSING, unless } from "@paddock/sys";
import type { Access, Rule } from "../policy.ts";

export interface LiveRule extends Rule {
  isFolder: boolean;
  /** The rule that would decide the path without this one. */
  outer: LiveRule | undefined;
}

/** Each costs a mount, and bwrap takes longer for each mount the more there are. */
const MOST_RULES = 2000;

export function refuseTooMany(paths: number): void {
  if (paths <= MOST_RULES) return;
  const problem = `${paths} paths are opened or hidden; the limit is ${MOST_RULES}`;
  throw new Failure("sandbox", problem, "name their folders instead");
}

const effectOf = (rule: Rule | undefined): Access => (!rule || rule.access === "socket" ? "hidden" : rule.access);

/** The rules that make a difference, outermost first: those whose path exists and is not already treated so. */
export function liveRules(rules: Rule[]): LiveRule[] {
  const live = new Map<string, LiveRule>();
  const nearest = (path: string): LiveRule | undefined =>
    live.get(path) ?? (path === "/" ? undefined : nearest(dirname(path)));
  const lastOfEach = new Map(rules.map((rule) => [rule.path, rule]));
  for (const rule of [...lastOfEach.values()].sort((a, b) => a.path.length - b.path.length)) {
    const outer = nearest(rule.path);
    if (rule.access === effectOf(outer)) continue;
    // In a writable folder, what bars the way now is the command's to remove.
    const stat = unless(outer?.access === "write" ? MISSING : [...MISSING, ...DENIED], () =>
      lstatSync(rule.path, { throwIfNoEntry: false }),
    );
    // What a link leads to is open or closed by its own name.
    if (stat && !stat.isSymbolicLink()) live.set(rule.path, { ...rule, isFolder: stat.isDirectory(), outer });
  }
  refuseTooMany(live.size);
  return [...live.values()];
}

/** Whether the rule takes away from a writable folder above it. */
export function narrowsWritable({ access, outer }: LiveRule): boolean {
  return (access === "hidden" || access === "read") && outer?.access === "write";
}
