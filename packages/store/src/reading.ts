import { type BytePath, Folder, isWithin, MISSING, parentPath, unless } from "@paddock/sys";
import { inWalkOrder, type Tree, walk } from "@paddock/tree";
import type { Snapshot } from "./catalog.ts";
import { DamagedManifest, type Entry, Manifest } from "./manifest.ts";
import { isOwnName } from "./names.ts";
import type { Store } from "./store.ts";

/** agsekit keeps a list of its own at the top of each snapshot. */
const AGSEKIT_LIST = ".inodes";

const wayTo = (path: BytePath): BytePath[] => (path ? [...wayTo(parentPath(path)), parentPath(path)] : []);

function fromManifest(manifest: Manifest, paths: BytePath[]): Tree<Entry> {
  const entries: Tree<Entry> = new Map();
  for (const top of paths) {
    if (top && !manifest.get(top)) continue;
    for (const folder of wayTo(top)) entries.set(folder, manifest.get(folder) as Entry);
    for (const [path, entry] of manifest.entries(top)) {
      if (!isWithin(path, top)) break;
      entries.set(path, entry);
    }
  }
  return entries;
}

function fromFolder(folder: Folder, paths: BytePath[], isAgsekit: boolean): Tree<Entry> {
  const choose = (path: BytePath) =>
    !(isAgsekit && path === AGSEKIT_LIST) && paths.some((top) => isWithin(path, top) || isWithin(top, path));
  const entries: Tree<Entry> = new Map();
  for (const [path, { mode, size, mtime }] of walk(folder, { choose }).tree) {
    entries.set(path, { mode, size, mtime, digest: "", born: 0, space: 0 });
  }
  return entries;
}

/**
 * What a snapshot holds at and below some paths, with the folders on the way to them, in walk order.
 * A snapshot is a plain folder, so one without a sound manifest still gives all but the digests.
 */
export function entriesOf(store: Store, snapshot: Snapshot, paths: BytePath[]) {
  try {
    if (snapshot.record) {
      const entries = fromManifest(new Manifest(store, snapshot.name), paths.toSorted(inWalkOrder));
      return { entries, hasDigests: true };
    }
  } catch (error) {
    if (!(error instanceof DamagedManifest)) throw error;
  }
  const read = (folder: Folder) => fromFolder(folder, paths, !isOwnName(snapshot.name));
  const entries: Tree<Entry> = unless(MISSING, () => Folder.with(snapshot.path, read)) ?? new Map();
  return { entries, hasDigests: false };
}
