import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { Failure, nearPath, UsageError } from "@paddock/cli";
import {
  baseOf,
  enclosingFork,
  enclosingForkPath,
  type Fork,
  historyOf,
  homeOf,
  namedForkPath,
  openFork,
  projectRoot,
  refuseBroadFolder,
} from "@paddock/forks";
import { isWithin } from "@paddock/sys";
import type { Host } from "./host.ts";
import type { Request } from "./request.ts";
import { inPlace, namedFolder, type Workplace } from "./workplace.ts";

function inFork(folder: string, source: string, subfolder: string, fork?: Fork): Workplace {
  // The layout of a base is known before the fork is made.
  const site = { base: baseOf(folder) };
  let cwd = join(folder, subfolder);
  // The fork lacks the folders that git ignores.
  while (fork && !existsSync(cwd)) cwd = dirname(cwd);
  return {
    folder,
    source,
    cwd,
    home: homeOf(site),
    rules: [
      { path: folder, access: "write", reason: "the fork" },
      { path: historyOf(site), access: "read", reason: "the fork's history" },
    ],
    own: [site.base],
    isFork: true,
    history: historyOf(site),
    fork,
  };
}

export const inOpenFork = (fork: Fork, subfolder: string): Workplace => inFork(fork.path, fork.source, subfolder, fork);

function firstFreePath(source: string): string {
  for (let number = 1; ; number++) {
    const path = namedForkPath(source, `${number}`);
    if (!existsSync(path) && !existsSync(baseOf(path))) return path;
  }
}

/** Where a request would work. Nothing is made: where a new fork is called for, `fork` is undefined. */
export function findWorkplace(host: Host, { dir, name, removes }: Request): Workplace {
  if (dir !== undefined) {
    const folder = namedFolder(host, dir);
    refuseBroadFolder(folder);
    if (enclosingForkPath(folder) !== folder) return inPlace(host, folder);
    return inOpenFork(openFork(folder), isWithin(host.cwd, folder) ? relative(folder, host.cwd) : "");
  }
  const around = enclosingFork(host.cwd);
  const root = around?.path ?? projectRoot(host.cwd);
  const subfolder = relative(root, host.cwd);
  if (around && removes) throw new UsageError("--rm", "is for a new fork, and this is a fork", "run it in the source");
  if (around && name === undefined) return inOpenFork(around, subfolder);

  const source = around?.source ?? root;
  refuseBroadFolder(source);
  const path = name === undefined ? firstFreePath(source) : namedForkPath(source, name);
  if (!existsSync(path) || enclosingForkPath(path) !== path) return inFork(path, source, subfolder);
  const fork = openFork(path);
  if (fork.source === source) return inOpenFork(fork, subfolder);
  throw new Failure(nearPath(path), `is a fork of ${fork.source}`, "choose another name");
}
