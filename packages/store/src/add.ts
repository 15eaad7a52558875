import { fsyncSync } from "node:fs";
import type { Progress } from "@paddock/cli";
import { type BytePath, Folder, type Stat, syncFileSystem, unless } from "@paddock/sys";
import { writeState } from "@paddock/tree";
import { buildFiles, type Job, UNLISTED } from "./build.ts";
import { about, isRecorded, RECORD_FILE, type Recorded, readCatalog, WIPE_FILE } from "./catalog.ts";
import { type Base, findChanges, isWorthSaving, passOver } from "./changes.ts";
import { DamagedManifest, Manifest } from "./manifest.ts";
import { nextName } from "./names.ts";
import { sweep } from "./prune.ts";
import { type Missed, type Scan, scanSource } from "./scan.ts";
import { clearSuspects, findDamage, saveScrub } from "./scrub.ts";
import { Sighting } from "./sighting.ts";
import { loadSighting, saveSighting } from "./sighting-file.ts";
import { BLOCK, totalSpace } from "./space.ts";
import { CANNOT_WRITE, type Store } from "./store.ts";
import { FORMAT, HIDDEN } from "./store-file.ts";
import { tally } from "./tally.ts";
import { findWipe, lastWipe, type Wipe } from "./wipes.ts";

/** What came of taking a snapshot. */
export interface Added {
  /** The snapshot that holds the present state: a new one, or the latest where nothing changed. */
  name: string;
  path: string;
  isNew: boolean;
  missed: Missed[];
  /** Files that changed during every try, and are saved as last read. */
  unsteady: BytePath[];
  /** Files whose copy in the snapshot before is damaged, and which were therefore copied again. */
  mended: BytePath[];
  /** A damaged file of the manifest before, because of which everything was copied again. */
  damagedManifest?: string;
  unusedRules: Scan["unusedRules"];
  /** `when` is the plainest way to ask for the snapshot before it. */
  wipe?: Wipe & { when: string };
}

export interface Adding {
  progress?: Progress | undefined;
  /** Files to compare byte for byte with their copies, however untouched they look. */
  recheck?: BytePath[];
}

const missedIn = (scan: Scan): Missed[] => scan.missed.filter(({ reason }) => reason !== "vanished");

/** Scans the source against a snapshot of it, or against nothing. */
export function scanAgainst(store: Store, source: Folder, base?: { name: string; manifest: Manifest }): Scan {
  const last = (base && loadSighting(store, base.name)) ?? Sighting.of(base?.manifest.entries() ?? []);
  return scanSource(source, last, store.settings.exclude, store.root.stat("") as Stat);
}

/** Build, sync, rename: the snapshot exists whole or not at all. */
async function commit(store: Store, earlier: Recorded[], job: Job): Promise<Partial<Added>> {
  const { root } = store;
  const { name, serial, scan, changes, base } = job;
  const { copied, unsteady, folders } = await buildFiles(store, job);
  if (base && !isWorthSaving(base.manifest, changes.edits)) {
    // All that was new has vanished again, or has no place on this disk.
    await sweep(store);
    passOver(scan, changes.edits);
    return {};
  }
  const { counts, held, loss } = tally(earlier, base?.manifest, changes.edits, serial);
  const pages = (base?.manifest ?? new Manifest(store)).writeNext(name, serial, changes.edits);
  writeState(root, about(name, RECORD_FILE), FORMAT, {
    serial,
    time: scan.seen.time,
    ...counts,
    lost: loss.lost,
    exclude: store.settings.exclude,
    missed: missedIn(scan).map(({ path }) => path),
    overhead: pages + (folders + 3) * BLOCK,
    held,
  });
  const found = findWipe(store, earlier, loss, Math.max(Date.now(), earlier.at(-1)?.time ?? 0));
  if (found) for (const one of found.kept) writeState(root, about(one.name, WIPE_FILE), FORMAT, found.wipe);
  if (!base) saveScrub(store);
  syncFileSystem(root.fd);
  root.rename(about(name, UNLISTED), root, name);
  fsyncSync(root.fd);
  const isAsBefore = (path: BytePath) => {
    const [was, now] = [base?.manifest.get(path), changes.edits.get(path)];
    return was && now?.digest === was.digest && now.mode === was.mode && now.mtime === was.mtime;
  };
  // Where nothing could be linked, a copy of an unchanged file tells of the disk and not of damage.
  const mended = base ? (copied.length < counts.files ? copied : [...changes.toCopy.keys()]).filter(isAsBefore) : [];
  const outcome = { name, isNew: true, unsteady, mended };
  if (!found) return outcome;
  const { before } = lastWipe([...earlier.flatMap(({ wipe }) => wipe ?? []), found.wipe]) as Wipe;
  return {
    ...outcome,
    wipe: { ...found.wipe, when: before === found.wipe.before ? "before-wipe" : found.wipe.before },
  };
}

async function addOn(store: Store, source: Folder, earlier: Recorded[], base: Base | undefined, how: Adding) {
  const { progress, recheck = [] } = how;
  const last = earlier.at(-1);
  const damaged = base && last ? findDamage(store, base, totalSpace([last.record])) : [];
  const scan = scanAgainst(store, source, base && last && { name: last.name, manifest: base.manifest });
  const changes = findChanges(source, scan, base, new Set([...damaged, ...recheck]));
  let outcome = { name: last?.name ?? "", isNew: false, unsteady: [] as BytePath[], mended: [] as BytePath[] };
  if (!base || changes.toCopy.size > 0 || isWorthSaving(base.manifest, changes.edits)) {
    const name = nextName([...store.root.list(""), ...store.root.list(HIDDEN)], scan.seen.time);
    const job = { name, serial: (last?.record.serial ?? 0) + 1, scan, changes, base, progress };
    try {
      outcome = { ...outcome, ...(await commit(store, earlier, job)) };
    } catch (error) {
      await sweep(store);
      throw error;
    }
  } else passOver(scan, changes.edits);
  if (outcome.isNew || scan.isNews) unless(CANNOT_WRITE, () => saveSighting(store, outcome.name, scan.seen));
  clearSuspects(store);
  return { ...outcome, path: store.pathOf(outcome.name), missed: missedIn(scan), unusedRules: scan.unusedRules };
}

/** Takes a snapshot unless nothing changed. Call it under the store's lock. */
export async function addSnapshot(store: Store, source: Folder, how: Adding): Promise<Added> {
  const earlier = readCatalog(store).filter(isRecorded);
  const last = earlier.at(-1);
  if (!last) return addOn(store, source, earlier, undefined, how);
  const folder = Folder.open(last.path);
  try {
    return await addOn(store, source, earlier, { folder, manifest: new Manifest(store, last.name) }, how);
  } catch (error) {
    if (!(error instanceof DamagedManifest)) throw error;
    return { ...(await addOn(store, source, earlier, undefined, how)), damagedManifest: error.subject };
  } finally {
    folder.close();
  }
}
