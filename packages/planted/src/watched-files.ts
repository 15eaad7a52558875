import {
  type BytePath,
  DENIED,
  type Folder,
  isFile,
  isFolder,
  isLink,
  isWithin,
  lastName,
  parentPath,
  resolveLinks,
  type Stat,
  toBytePath,
  unless,
} from "@paddock/sys";
import { walk } from "@paddock/tree";
import { findGitFolders } from "./git-spots.ts";
import type { Scan } from "./scan.ts";
import { type Spot, type Spots, spotOf } from "./spots.ts";

export interface Watched {
  stat: Stat;
  spot: Spot;
}

/** The link at which the way to a path leaves the folder's own tree, if it does. */
function linkOnTheWay({ tree }: Scan, path: BytePath): BytePath | undefined {
  for (let at = parentPath(path); at; at = parentPath(at)) if (isLink(tree.get(at) ?? { mode: 0 })) return at;
  return undefined;
}

/** Links through which git or an agent would write, or look for a repository. */
function addLinks(files: Map<BytePath, Watched>, scan: Scan, spots: Spots): void {
  const { gitFolders } = findGitFolders(scan.tree);
  for (const [path, stat] of scan.tree) {
    if (!isLink(stat) || files.has(path)) continue;
    const spot = spotOf(spots, path);
    if (spot?.kind === "data" && !spot.isInProject) files.set(path, { stat, spot: { kind: "scratch" } });
    for (let at = path; at; ) {
      at = parentPath(at);
      if (gitFolders.has(at)) files.set(path, { stat, spot: { kind: "code" } });
    }
  }
}

const fits = (name: BytePath, pattern: BytePath): boolean =>
  new RegExp(`^${pattern.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`).test(name);

/** All that is in the spots now, folders apart. */
export function watchedFiles(root: Folder, scan: Scan, spots: Spots): Map<BytePath, Watched> {
  const files = new Map<BytePath, Watched>();
  for (const [from, spot] of spots) {
    if (spot.kind === "data") continue;
    const link = linkOnTheWay(scan, from);
    const stat = unless(DENIED, () => root.stat(link ?? from));
    if (!stat) continue;
    if (!isFolder(stat)) files.set(link ?? from, { stat, spot: link ? { ...spot, kind: "code" } : spot });
    else if (spot.kind === "code" || spot.kind === "scratch") {
      const choose = (path: BytePath, found: Stat) => {
        if (spots.has(path)) return false;
        if (isFolder(found)) return scan.tree.has(path);
        if (
          isFile(found) &&
          parentPath(path) === from &&
          spot.dataNames?.some((pattern) => fits(lastName(path), pattern))
        )
          return false;
        if (!/(^|\/)hooks\/[^/]+\.sample$/.test(path) || spot.agent) files.set(path, { stat: found, spot });
        return false;
      };
      walk(root, { from, choose });
    }
  }
  addLinks(files, scan, spots);
  return files;
}

/** Where one of the user's links leads from a spot to another place in the folder, that place is a spot too. */
export function followLinks(root: Folder, scan: Scan, spots: Spots): Map<BytePath, Watched> {
  const top = toBytePath(root.path);
  const add = (absolute: string, spot: Spot) => {
    const path = toBytePath(absolute).slice(top.length + 1);
    if (!path || !isWithin(toBytePath(absolute), top) || spots.has(path)) return;
    const runBy = spot.agent ? undefined : (spot.runBy ?? `${top}/.git/config`);
    spots.set(path, { ...spot, isInProject: !/(^|\/)\.git\//.test(path), ...(runBy && { runBy }) });
  };
  for (;;) {
    const size = spots.size;
    const files = watchedFiles(root, scan, spots);
    const links = [...files.keys()].filter((path) => isLink(files.get(path)?.stat ?? { mode: 0 }));
    for (const path of [...links, ...[...spots.keys()].filter((from) => linkOnTheWay(scan, from))]) {
      const spot = spotOf(spots, path);
      if (!spot || spot.kind === "git-pointer" || (spot.kind === "data" && !spots.has(path))) continue;
      const found = resolveLinks(root.nameOf(path));
      add(found.path, spot);
      for (const link of found.links) add(link.path, { kind: "git-pointer" });
    }
    if (spots.size === size) return files;
  }
}
