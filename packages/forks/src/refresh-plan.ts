import { type BytePath, DENIED, type Folder, isFolder, type Stat, unless } from "@paddock/sys";
import { inWalkOrder, isUntouched, liveVersion, sameBytes, type Tree } from "@paddock/tree";
import type { Books } from "./arrival.ts";
import { type BaseEntry, isSourceUntouched } from "./manifest.ts";
import type { Scan } from "./scan.ts";

/** A file of the fork, with what both the manifest and git's index record of it. */
export type Described = BaseEntry & Pick<Stat, "ctimeRest" | "mtime" | "mtimeRest">;

export interface RefreshPlan {
  /** Files and links that are the same in the fork already. `pack` is empty where the base lacks their contents. */
  keep: Tree<Described>;
  copy: Tree;
  /** Children come before their folders. */
  remove: BytePath[];
}

/** Decides what must be touched to make a fork, whose entries are `present`, the same as the `wanted` of its source. */
export function planRefresh(
  { fork, manifest }: Books,
  scan: Scan,
  present: Tree,
  source: Folder,
  wanted: Tree,
): RefreshPlan {
  const plan: RefreshPlan = { keep: new Map(), copy: new Map(), remove: [] };
  const sameContents = (path: BytePath, ours: Stat, theirs: Stat) =>
    ours.mode === theirs.mode &&
    unless(DENIED, () => sameBytes(liveVersion(fork.root, path, ours), liveVersion(source, path, theirs)));

  wanted.forEach((theirs, path) => {
    if (isFolder(theirs)) return;
    const was = manifest.get(path);
    const ours = present.get(path) ?? unless(DENIED, () => fork.root.stat(path));
    const isAsItWas = was && ours && isUntouched(was, ours) && isSourceUntouched(was, theirs);
    if (!ours || !(isAsItWas || sameContents(path, ours, theirs))) {
      plan.copy.set(path, theirs);
      return;
    }
    const kept = was && !scan.differing.has(path) ? was : undefined;
    plan.keep.set(path, {
      mode: ours.mode,
      size: ours.size,
      ctime: ours.ctime,
      ctimeRest: ours.ctimeRest,
      mtime: ours.mtime,
      mtimeRest: ours.mtimeRest,
      inode: ours.inode,
      sourceCtime: theirs.ctime,
      sourceInode: theirs.inode,
      pack: kept?.pack ?? "",
      offset: kept?.offset ?? 0,
    });
  });
  for (const paths of [present.keys(), scan.withheld])
    for (const path of paths) if (!wanted.has(path)) plan.remove.push(path);
  plan.remove.sort(inWalkOrder).reverse();
  return plan;
}
