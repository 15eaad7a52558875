import { type BytePath, type Folder, isFolder, isLink, isWithin } from "@paddock/sys";
import {
  eachSnapshot,
  isRecorded,
  justPruned,
  type Recorded,
  readCatalog,
  type Snapshot,
  whileHeld,
} from "./catalog.ts";
import { sha256 } from "./contents.ts";
import { isUndo, type Journal, readJournal } from "./journal.ts";
import { Manifest, unlessDamaged } from "./manifest.ts";
import { entriesOf } from "./reading.ts";
import type { Settings } from "./settings.ts";
import { heldAlone, totalSpace } from "./space.ts";
import { type Place, Store } from "./store.ts";
import { resolveWhen } from "./when.ts";
import { isPinned } from "./wipes.ts";

interface Named {
  name: string;
  path: string;
  time: number;
}

export interface Listed extends Named {
  /** Undefined for a snapshot with no record, such as agsekit's. `alone` is the bytes that deleting it would free. */
  counts: { files: number; added: number; changed: number; removed: number; alone: number } | undefined;
  /** Whether it is being kept because a mass deletion followed. */
  beforeWipe: boolean;
  /** Whether it is being kept because it undoes a restore. */
  beforeRestore: boolean;
}

export interface Listing {
  /** Oldest first. */
  snapshots: Listed[];
  /** The bytes that the recorded snapshots take together. */
  size: number;
  settings: Settings;
  interrupted: Journal | undefined;
}

/** A snapshot in which a path differs from the snapshot before. */
export interface PathVersion extends Named {
  change: "added" | "changed" | "removed";
  /** `size` of a folder is that of the files below it. */
  state: { type: "file" | "folder" | "link"; mode: number; size: number; mtime: number } | undefined;
}

const named = ({ name, path, time }: Snapshot): Named => ({ name, path, time });

export const listSnapshots = (place: Place): Promise<Listing> =>
  Store.with(place, (store) => {
    const all = readCatalog(store);
    const records = all.filter(isRecorded).map(({ record }) => record);
    let at = -1;
    function nextCounts(record: Recorded["record"]): Listed["counts"] {
      const { files, added, changed, removed } = record;
      at++;
      return { files, added, changed, removed, alone: heldAlone(record, records[at - 1], records[at + 1]) };
    }
    const snapshots = all.map((snapshot) => ({
      ...named(snapshot),
      counts: snapshot.record && nextCounts(snapshot.record),
      beforeWipe: isPinned(snapshot, Date.now()),
      beforeRestore: isUndo(store, snapshot.name),
    }));
    return { snapshots, size: totalSpace(records), settings: store.settings, interrupted: readJournal(store) };
  });

export const findSnapshot = (place: Place, when: string): Promise<Named> =>
  Store.with(place, (store) => named(resolveWhen(store, when)));

/** Runs `use` on a snapshot's folder, which is not pruned meanwhile. */
export const readSnapshot = <T extends object>(
  place: Place,
  when: string,
  use: (folder: Folder) => T | Promise<T>,
): Promise<T> =>
  Store.with(place, async (store) => {
    const snapshot = resolveWhen(store, when);
    const result = await whileHeld(store, snapshot, use);
    if (!result) throw justPruned(snapshot);
    return result;
  });

/** The versions of a file, a link or a folder with all that is in it, oldest first. */
export const listVersions = (place: Place, path: BytePath): Promise<PathVersion[]> =>
  Store.with(place, (store) => {
    const versions: PathVersion[] = [];
    let before: string | undefined;
    let pagesBefore: string | undefined;
    for (const snapshot of eachSnapshot(store)) {
      const pages = snapshot.record && unlessDamaged(() => new Manifest(store, snapshot.name).pagesOf(path));
      if (pages && pages === pagesBefore) continue;
      const entries = [...entriesOf(store, snapshot, [path]).entries].filter(([other]) => isWithin(other, path));
      if (!store.root.stat(snapshot.name)) continue;
      pagesBefore = pages;
      const facts = entries.map(([name, one]) => [
        name,
        one.mode,
        isFolder(one) || one.digest || [one.size, one.mtime],
      ]);
      const top = entries[0]?.[1];
      const now = top && sha256([Buffer.from(JSON.stringify(facts))]);
      if (now === before) continue;
      const size = entries.reduce((sum, [, entry]) => sum + (isFolder(entry) ? 0 : entry.size), 0);
      const state: PathVersion["state"] = top && {
        type: isFolder(top) ? "folder" : isLink(top) ? "link" : "file",
        mode: top.mode & 0o7777,
        size,
        mtime: Math.floor(top.mtime / 1000),
      };
      versions.push({ ...named(snapshot), change: !now ? "removed" : before ? "changed" : "added", state });
      before = now;
    }
    return versions;
  });
