import { dirname } from "node:path";
import type { Access, Policy, Rule } from "../policy.ts";
import { CLOSING, OPENING } from "./fixed-rules.ts";
import { type NetworkPolicy, networkRules } from "./network-rules.ts";

/** The text holds no path of the policy, so no file name can change its meaning. */
export interface Profile {
  text: string;
  parameters: Record<string, string>;
}

/** What a profile needs to know of one run, beside the policy. */
export interface RunFacts {
  /** The name of a service that does not exist. Only this run may look it up, which tells its processes apart. */
  badge: string;
  /** The devices of the terminals among the standard streams. */
  terminals: string[];
}

/** A path and all below it, less its holes and all below them. */
interface Region {
  top: string;
  holes: string[];
}

const READING = "file-read* file-map-executable file-clone process-exec*";
// A hard link gives a file the rights of its new name, so making one takes the right to change the file.
const WRITING = "file-write* file-link network-bind network-inbound";
const CONNECTING = "network-outbound";

/** Where the deciding rule gives one of `accesses`. No two regions overlap, so their order does not matter. */
function regionsOf(rules: Rule[], ...accesses: Access[]): Region[] {
  const regions: Region[] = [];
  const decided = new Map<string, Region | undefined>();
  const regionAt = (path: string): Region | undefined =>
    decided.has(path) || path === "/" ? decided.get(path) : regionAt(dirname(path));
  const lastOfEach = new Map(rules.map(({ path, access }) => [path, access]));
  for (const [path, access] of [...lastOfEach].sort(([a], [b]) => a.length - b.length)) {
    const outer = regionAt(path);
    const region = accesses.includes(access) ? (outer ?? { top: path, holes: [] }) : undefined;
    if (!region) outer?.holes.push(path);
    else if (!outer) regions.push(region);
    decided.set(path, region);
  }
  return regions;
}

/**
 * Seatbelt goes by a file's present path, so renaming a folder would carry a hole's files out of the hole. The top
 * stays too: its name belongs to the folder above, and a link in its place would steer the next run.
 */
function pinnedIn({ top, holes }: Region): string[] {
  const pinned = new Set([top]);
  for (const hole of holes) for (let path = dirname(hole); !pinned.has(path); path = dirname(path)) pinned.add(path);
  return [...pinned];
}

export function profileFor(
  { rules, ...network }: Pick<Policy, "rules"> & NetworkPolicy,
  { badge, terminals }: RunFacts,
): Profile {
  const names = new Map<string, string>();
  function filter(kind: string, value: string): string {
    if (!names.has(value)) names.set(value, `P${names.size}`);
    return `(${kind} (param "${names.get(value)}"))`;
  }
  // `subpath` alone lets a hole that does not exist yet be made.
  const without = (hole: string) => ["literal", "subpath"].map((kind) => `(require-not ${filter(kind, hole)})`);
  const allow = (operations: string, regions: Region[]) =>
    regions.map(({ top, holes }) => {
      const filters = [filter("subpath", top), ...holes.flatMap(without)];
      return `(allow ${operations} ${holes.length > 0 ? `(require-all ${filters.join(" ")})` : filters[0]})`;
    });
  const writable = regionsOf(rules, "write");
  const statements = [
    ...OPENING,
    ...networkRules(network),
    `(allow mach-lookup ${filter("global-name", badge)})`,
    ...terminals.map((path) => `(allow file-read* file-write-data ${filter("literal", path)})`),
    ...allow(READING, regionsOf(rules, "read", "write")),
    ...allow(WRITING, writable),
    ...allow(CONNECTING, regionsOf(rules, "write", "socket")),
    ...writable
      .flatMap(pinnedIn)
      .map((path) => `(deny file-write-unlink file-write-create ${filter("literal", path)})`),
    ...CLOSING,
  ];
  return {
    text: statements.join("\n"),
    parameters: Object.fromEntries(Array.from(names, ([value, name]) => [name, value])),
  };
}
