import { fsyncSync } from "node:fs";
import { toFailure } from "@paddock/cli";
import { UNLISTED } from "./build.ts";
import { about, isRecorded, readCatalog, tryHold } from "./catalog.ts";
import { isUndo, readJournal } from "./journal.ts";
import { isOwnName, isTemporary } from "./names.ts";
import { removeLarge } from "./removal.ts";
import { chooseToDrop } from "./retention.ts";
import { totalSpace } from "./space.ts";
import type { Store } from "./store.ts";
import { HIDDEN } from "./store-file.ts";
import { isPinned } from "./wipes.ts";

export interface Pruned {
  removed: { name: string; path: string }[];
  freed: number;
  /** The bytes by which what is kept exceeds the store's limit. */
  excess: number;
  /** Why something could not be deleted. The next run tries again. */
  stuck: string[];
}

/** Removes what belongs to no snapshot: unfinished work, and what is being deleted. Call it under the lock. */
export async function sweep({ root }: Store): Promise<string[]> {
  const listed = new Set(root.list(""));
  const stuck: string[] = [];
  for (const name of root.list(HIDDEN)) {
    try {
      if (isTemporary(name) || (isOwnName(name) && !listed.has(name))) await removeLarge(root, about(name));
    } catch (error) {
      stuck.push(toFailure(error).message);
    }
  }
  return stuck;
}

/** Deletes the snapshots that the store's settings have no room for. Call it under the lock, unless it is a dry run. */
export async function applyRetention(store: Store, settings = store.settings, isDryRun = false): Promise<Pruned> {
  const { root } = store;
  const now = Date.now();
  const journal = readJournal(store);
  const all = readCatalog(store)
    .filter(isRecorded)
    .map((snapshot) => {
      const { name, path, time, record } = snapshot;
      const pinned = isPinned(snapshot, now) || isUndo(store, name) || name === journal?.snapshot;
      return { ...record, name, path, time, pinned };
    });
  const stuck: string[] = [];
  function unlist({ name, path }: { name: string; path: string }): boolean {
    try {
      return (
        tryHold(store, name, "exclusive")?.use(() => root.rename(name, root, about(name, UNLISTED)) ?? true) ?? false
      );
    } catch (error) {
      stuck.push(`${path}: ${toFailure(error).problem}`);
      return false;
    }
  }
  const chosen = chooseToDrop(all, settings);
  const removed = isDryRun ? chosen : chosen.filter(unlist);
  // No file goes until a power cut can no longer bring its snapshot back into the list.
  if (!isDryRun && removed.length > 0) fsyncSync(root.fd);
  function sizeWithout(some: typeof all): number {
    const gone = new Set(some);
    return totalSpace(all.filter((one) => !gone.has(one)));
  }
  return {
    removed: removed.map(({ name, path }) => ({ name, path })),
    freed: removed.length > 0 ? totalSpace(all) - sizeWithout(removed) : 0,
    excess: settings.maxSize === null ? 0 : Math.max(sizeWithout(chosen) - settings.maxSize, 0),
    stuck: isDryRun ? [] : [...stuck, ...(await sweep(store))],
  };
}
