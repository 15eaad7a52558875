import { type BytePath, Folder, isFolder, isWithin, MISSING, parentPath, unless, withinAny } from "@paddock/sys";
import { inWalkOrder, type Tree, walk } from "@paddock/tree";
import type { Snapshot } from "./catalog.ts";
import { type Entry, Manifest, unlessDamaged } from "./manifest.ts";
import { isOwnName } from "./names.ts";
import type { Store } from "./store.ts";

/** agsekit keeps a list of its own at the top of each snapshot. */
const AGSEKIT_LIST = ".inodes";

export const wayTo = (path: BytePath): BytePath[] => (path ? [...wayTo(parentPath(path)), parentPath(path)] : []);

/** Like `withinAny`, but a test that the folders on the way to `tops` pass too. */
export function onWayOrBelow(tops: BytePath[]): (path: BytePath) => boolean {
  const [ways, isBelow] = [new Set(tops.flatMap(wayTo)), withinAny(tops)];
  return (path) => isBelow(path) || ways.has(path);
}

function fromManifest(manifest: Manifest, paths: BytePath[]): Tree<Entry> {
  const entries: Tree<Entry> = new Map();
  function add(path: BytePath, entry: Entry | undefined): void {
    if (!entry || !isFolder((path ? entries.get(parentPath(path)) : entry) ?? { mode: 0 })) throw manifest.damaged();
    entries.set(path, entry);
  }
  for (const top of paths) {
    if (top && !manifest.get(top)) continue;
    for (const folder of wayTo(top)) add(folder, manifest.get(folder));
    for (const [path, entry] of manifest.entries(top)) {
      if (!isWithin(path, top)) break;
      add(path, entry);
    }
  }
  return entries;
}

function fromFolder(folder: Folder, paths: BytePath[], isAgsekit: boolean): Tree<Entry> {
  const isWanted = onWayOrBelow(paths);
  const choose = (path: BytePath) => !(isAgsekit && path === AGSEKIT_LIST) && isWanted(path);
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
  const listed =
    snapshot.record &&
    unlessDamaged(() => fromManifest(new Manifest(store, snapshot.name), paths.toSorted(inWalkOrder)));
  if (listed) return { entries: listed, hasDigests: true };
  const read = (folder: Folder) => fromFolder(folder, paths, !isOwnName(snapshot.name));
  const entries: Tree<Entry> = unless(MISSING, () => Folder.with(snapshot.path, read)) ?? new Map();
  return { entries, hasDigests: false };
}
