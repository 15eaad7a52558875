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
  /** Opens a path, for bwrap to mount that very file. Without this, the arguments name it, for people to read. */
  pin?: (path: string) => number;
}

interface Step {
  path: string;
  args: string[];
}

const step = (path: string, ...args: string[]): Step => ({ path, args: [...args, path] });

const bind = ({ pin }: Layout, option: "--bind" | "--ro-bind", path: string): Step =>
  pin ? step(path, `${option}-fd`, String(pin(path))) : step(path, option, path);

function mountFor(layout: Layout, { path, access, isFolder, outer }: LiveRule): Step[] {
  if (access === "write") {
    const holdsDevices = isWithin(path, "/dev") && !isWithin(path, "/dev/shm");
    return [holdsDevices ? step(path, "--dev-bind", path) : bind(layout, "--bind", path)];
  }
  if (access === "socket" && outer?.access === "write") return [];
  if (access !== "hidden") return [bind(layout, "--ro-bind", path)];
  // A device cannot be opened on this kind of mount, so the file is refused rather than empty.
  return [isFolder ? step(path, "--perms", "0111", "--tmpfs") : step(path, "--ro-bind", "/dev/null")];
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
function linkSteps({ rules, links }: Layout): Step[] {
  const targets = new Map(links.map(({ path, target }) => [path, target]));
  const isNeeded = (path: string) =>
    (decidingRule({ rules }, path)?.access ?? "hidden") === "hidden" &&
    !links.some((other) => other.path !== path && isWithin(path, other.path));
  return [...targets].flatMap(([path, target]) => (isNeeded(path) ? [step(path, "--symlink", target)] : []));
}

/** The arguments with which bwrap builds a root that holds the open paths and nothing else. */
export function mountArguments(layout: Layout): string[] {
  const { rules, privateFolders, isRoot } = layout;
  const ways = waysThrough(layout);
  const steps = [
    step("/proc", "--proc"),
    step("/dev", "--dev"),
    ...privateFolders.map((path) => step(path, "--perms", path.endsWith("/tmp") ? "1777" : "0700", "--tmpfs")),
    ...ways.map((path) => step(path, "--tmpfs")),
    ...[...new Set(rules.flatMap(anchorsFor))].map((path) => bind(layout, "--bind", path)),
    ...rules.flatMap((rule) => mountFor(layout, rule)),
    ...linkSteps(layout),
  ].sort((a, b) => a.path.length - b.path.length);
  const sealed = [
    ...ways,
    ...rules.filter((rule) => rule.access === "hidden" && rule.isFolder).map((rule) => rule.path),
    ...(rules[0]?.path === "/" ? [] : ["/"]),
    // Root needs no capability to change the kernel's settings there, nor the modes of its files.
    ...(isRoot ? ["/proc"] : []),
  ];
  return [...steps.flatMap(({ args }) => args), ...sealed.flatMap((path) => ["--remount-ro", path])];
}
