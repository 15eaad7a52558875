import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { DENIED, isWithin, unless } from "@paddock/sys";
import type { FileRight } from "landlock-ffi";
import type { LiveRule } from "./live-rules.ts";

/** Landlock's rights, in the bundles that policies need. Connecting to the host's sockets is in none but its own. */
export const RIGHTS = {
  list: ["readDir"],
  read: ["readFile", "readDir", "execute"],
  write: [
    ...(["readFile", "readDir", "execute", "writeFile", "truncate", "ioctlDev", "refer"] as const),
    ...(["removeDir", "removeFile", "makeDir", "makeReg", "makeSock", "makeFifo", "makeSym"] as const),
  ],
  input: ["readFile", "ioctlDev"],
  output: ["writeFile", "truncate", "ioctlDev"],
  socket: ["resolveUnix"],
} satisfies Record<string, FileRight[]>;

export interface Grant {
  /** A path with no link in it, or the number of a standard stream. */
  path: string | number;
  rights: keyof typeof RIGHTS;
}

export const DEVICES = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"];

/** Landlock only ever adds rights on the way down, so a folder that holds something hidden is opened piece by piece. */
function readableParts(path: string, hidden: LiveRule[]): Grant[] {
  const below = hidden.filter((rule) => isWithin(rule.path, path));
  if (below.length === 0) return [{ path, rights: "read" }];
  if (below.some((rule) => rule.path === path)) return [];
  const entries = unless(DENIED, () => readdirSync(path, { withFileTypes: true })) ?? [];
  const parts = entries.flatMap((entry) =>
    entry.isSymbolicLink() ? [] : readableParts(join(path, entry.name), below),
  );
  // The right to list a folder reaches into every folder below it.
  return below.some((rule) => rule.isFolder) ? parts : [{ path, rights: "list" }, ...parts];
}

const plainGrants = (rules: LiveRule[]): Grant[] =>
  rules.flatMap(({ path, access }) => (access === "write" || access === "socket" ? [{ path, rights: access }] : []));

/** For the host's own tree, in which Landlock alone decides what is readable. */
export function grantsOnHost(rules: LiveRule[]): Grant[] {
  const hiddenBelow = (outer: LiveRule) => rules.filter((rule) => rule.access === "hidden" && rule.outer === outer);
  const devices = [...DEVICES, "/dev/ptmx"].filter((path) => existsSync(path)).map((path) => realpathSync.native(path));
  return [
    ...rules.flatMap((rule) => (rule.access === "read" ? readableParts(rule.path, hiddenBelow(rule)) : [])),
    ...plainGrants(rules),
    ...devices.map((path): Grant => ({ path, rights: "write" })),
    { path: "/proc", rights: "read" },
  ];
}

/** For a tree of mounts, which holds nothing that may not be read. */
export const grantsInMounts = (rules: LiveRule[], privateFolders: string[]): Grant[] => [
  { path: "/", rights: "read" },
  ...plainGrants(rules),
  ...privateFolders.map((path): Grant => ({ path, rights: "write" })),
];
