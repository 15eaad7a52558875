import { dirname } from "node:path";
import { isWithin } from "@paddock/sys";
import type { Link } from "../policy.ts";
import { decidingRule } from "../rules.ts";
import { type LiveRule, narrowsWritable } from "./live-rules.ts";

export interface Layout {
  rules: LiveRule[];
  links: Link[];
  /** Empty folders that last for the run. */
  privateFolders: string[];
  isRoot: boolean;
}

export type Mount = { path: string } & (
  | { kind: "proc" | "dev" }
  | { kind: "empty"; mode: string }
  | { kind: "link"; target: string }
  /** The host's file or folder `from`, with all that is mounted below it. Only "devices" lets a device be opened. */
  | { kind: "read" | "write" | "devices"; from: string }
);

/** A root that holds the open paths and nothing else. */
export interface Tree {
  /** Outermost first. */
  mounts: Mount[];
  /** The mounts that are made read-only once all below them is in place. */
  sealed: string[];
}

function mountFor({ path, access, isFolder, outer }: LiveRule): Mount[] {
  if (access === "write") {
    const holdsDevices = isWithin(path, "/dev") && !isWithin(path, "/dev/shm");
    return [{ kind: holdsDevices ? "devices" : "write", path, from: path }];
  }
  if (access === "socket" && outer?.access === "write") return [];
  if (access !== "hidden") return [{ kind: "read", path, from: path }];
  // A device cannot be opened on this kind of mount, so the file is refused rather than empty.
  return [isFolder ? { kind: "empty", path, mode: "0111" } : { kind: "read", path, from: "/dev/null" }];
}

/** A mount point cannot be renamed. Without these, the folder above a read-only path could be swapped for another. */
function anchorsFor(rule: LiveRule): string[] {
  const anchors: string[] = [];
  if (rule.access !== "read" || !narrowsWritable(rule)) return anchors;
  for (let path = dirname(rule.path); path !== rule.outer?.path; path = dirname(path)) anchors.push(path);
  return anchors;
}

/** A folder on the way from /tmp to an open path. Left writable, it would take files and lose them at the end. */
function waysThrough({ rules, privateFolders }: Layout): string[] {
  const ways = privateFolders.flatMap((folder) =>
    rules
      .filter(({ path, outer }) => !outer && isWithin(dirname(dirname(path)), folder))
      .map(({ path }) => path.slice(0, path.indexOf("/", folder.length + 1))),
  );
  return [...new Set(ways)];
}

/** The links that no mount brings along. */
function linksFor({ rules, links }: Layout): Mount[] {
  const targets = new Map(links.map(({ path, target }) => [path, target]));
  const isNeeded = (path: string) =>
    (decidingRule({ rules }, path)?.access ?? "hidden") === "hidden" &&
    !links.some((other) => other.path !== path && isWithin(path, other.path));
  return [...targets].flatMap(([path, target]): Mount[] => (isNeeded(path) ? [{ kind: "link", path, target }] : []));
}

export function treeFor(layout: Layout): Tree {
  const { rules, privateFolders, isRoot } = layout;
  const ways = waysThrough(layout);
  const mounts: Mount[] = [
    { kind: "proc", path: "/proc" },
    { kind: "dev", path: "/dev" },
    ...privateFolders.map((path): Mount => ({ kind: "empty", path, mode: path.endsWith("/tmp") ? "1777" : "0700" })),
    ...ways.map((path): Mount => ({ kind: "empty", path, mode: "0755" })),
    ...[...new Set(rules.flatMap(anchorsFor))].map((path): Mount => ({ kind: "write", path, from: path })),
    ...rules.flatMap(mountFor),
    ...linksFor(layout),
  ];
  const sealed = [
    ...ways,
    ...rules.filter((rule) => rule.access === "hidden" && rule.isFolder).map((rule) => rule.path),
    ...(rules[0]?.path === "/" ? [] : ["/"]),
    // Root needs no capability to change the kernel's settings there, nor the modes of its files.
    ...(isRoot ? ["/proc"] : []),
  ];
  return { mounts: mounts.sort((a, b) => a.path.length - b.path.length), sealed };
}
