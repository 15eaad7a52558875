import { type BytePath, DENIED, type Folder, isFolder, type Stat, unless } from "@paddock/sys";
import { isUntouched, liveVersion, sameBytes, type Tree } from "@paddock/tree";
import type { Books } from "./arrival.ts";
import { type BaseEntry, isSourceUntouched } from "./manifest.ts";
import type { Scan } from "./scan.ts";

export interface RefreshPlan {
  /** Files and links that are the same in the fork already, with their entry where the base has their contents. */
  keep: Tree<{ stat: Stat; theirs: Stat; entry: BaseEntry | undefined }>;
  copy: Tree;
  /** Children come before their folders. */
  remove: BytePath[];
}

/** Decides what must be touched to make a fork the same as the wanted entries of its source. */
export function planRefresh({ fork, manifest }: Books, scan: Scan, source: Folder, wanted: Tree): RefreshPlan {
  const plan: RefreshPlan = { keep: new Map(), copy: new Map(), remove: [] };
  wanted.forEach((theirs, path) => {
    if (isFolder(theirs)) return;
    const was = manifest.entries.get(path);
    const stat = scan.tree.get(path) ?? unless(DENIED, () => fork.root.stat(path));
    const isSame = (ours: Stat) =>
      (was && isUntouched(was, ours) && isSourceUntouched(was, theirs)) ||
      (ours.mode === theirs.mode &&
        unless(DENIED, () => sameBytes(liveVersion(fork.root, path, ours), liveVersion(source, path, theirs))));
    const isInBase = was && !isFolder(was) && scan.tree.has(path) && !scan.differing.has(path);
    if (stat && isSame(stat)) plan.keep.set(path, { stat, theirs, entry: isInBase ? was : undefined });
    else plan.copy.set(path, theirs);
  });
  for (const path of [...scan.tree.keys(), ...scan.withheld]) if (!wanted.has(path)) plan.remove.push(path);
  plan.remove.reverse();
  return plan;
}
