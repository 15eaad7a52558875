import { chmodSync, lstatSync } from "node:fs";
import { type BytePath, childPath, DENIED, type Folder, isFolder, removeTree, unless } from "@paddock/sys";
import type { Tree } from "@paddock/tree";
import { tryLockFolder } from "./catalog.ts";
import { ifReadable } from "./contents.ts";
import type { Entry } from "./manifest.ts";
import { isStage, isTemporary } from "./names.ts";
import type { Step } from "./restore-plan.ts";
import { openSource, type Place } from "./store.ts";

const OPEN = 0o500;

const hasBeenShut = (live: { mode: number } | undefined, entry: Entry): boolean =>
  live !== undefined && isFolder(live) && isFolder(entry) && (entry.mode & ~live.mode & OPEN) !== 0;

/**
 * Gives back their modes to the folders that their owner can no longer enter, as after `chmod -R 644`.
 * It comes before all else, because what is in them cannot be saved until then.
 */
export function reopenFolders(place: Place, wanted: Tree<Entry>): Step[] {
  const steps: Step[] = [];
  const reopen = (path: string, chmod: () => void) => {
    if (unless(DENIED, () => chmod() ?? true)) steps.push({ action: "adjust", path, isFolder: true });
  };
  const top = wanted.get("") as Entry;
  if (hasBeenShut(lstatSync(place.source, { throwIfNoEntry: false }), top)) {
    reopen("", () => chmodSync(place.source, top.mode & 0o7777));
  }
  openSource(place)?.use((source) => {
    for (const [path, entry] of wanted) {
      const live = isFolder(entry) ? ifReadable(() => source.stat(path)) : undefined;
      if (hasBeenShut(live, entry)) reopen(path, () => source.chmod(path, entry.mode));
    }
  });
  return steps;
}

/** Leaves one that a restore is still filling. */
export function removeStage(target: Folder, path: BytePath): void {
  ifReadable(() =>
    target.openFolder(path).use((stage) => tryLockFolder(stage, "exclusive") && removeTree(target, path)),
  );
}

/** A restore that is killed leaves the file that it was writing, or the stage that it was filling. */
export function removeUnfinished(target: Folder, wanted: Tree<Entry>): void {
  for (const [folder, entry] of wanted) {
    for (const name of (isFolder(entry) && ifReadable(() => target.list(folder))) || []) {
      if (!name.startsWith(".paddock-") || wanted.has(childPath(folder, name))) continue;
      const path = childPath(folder, name);
      if (isTemporary(name)) unless(["EISDIR", "ENOENT", ...DENIED], () => target.unlink(path));
      if (isStage(name)) removeStage(target, path);
    }
  }
}
