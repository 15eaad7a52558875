import { fsyncSync } from "node:fs";
import type { Progress } from "@paddock/cli";
import { type BytePath, Folder, syncFileSystem, unless } from "@paddock/sys";
import { buildFiles, type Job, UNLISTED } from "./build.ts";
import { about, isRecorded, markWipe, RECORD_FILE, type Recorded, readCatalog } from "./catalog.ts";
import { type Base, type Changes, findChanges, isWorthSaving, passOver } from "./changes.ts";
import { ifReadable } from "./contents.ts";
import { DamagedManifest, Manifest } from "./manifest.ts";
import { nextName } from "./names.ts";
import { sweep } from "./prune.ts";
import { writeRecord } from "./record.ts";
import { hasLostObjects } from "./repositories.ts";
import { type Missed, type Scan, scanAgainst } from "./scan.ts";
import { clearSuspects, findDamage, saveScrub } from "./scrub.ts";
import { saveSighting } from "./sighting-file.ts";
import { BLOCK, totalSpace } from "./space.ts";
import { CANNOT_WRITE, type Store } from "./store.ts";
import { HIDDEN } from "./store-file.ts";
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
  /** One just made against the latest snapshot, under the same lock. */
  scan?: Scan | undefined;
}

const missedIn = (scan: Scan): Missed[] => scan.missed.filter(({ reason }) => reason !== "vanished");

/** Whether a file was copied for damage alone, and not because the disk has no links, or no more for that file. */
function isMended({ folder, manifest }: Base, { edits, toCopy }: Changes, path: BytePath): boolean {
  const [was, now] = [manifest.get(path), edits.get(path)];
  if (!was || now?.digest !== was.digest || now.mode !== was.mode || now.mtime !== was.mtime) return false;
  if (toCopy.has(path)) return true;
  const copy = ifReadable(() => folder.stat(path));
  // Some disks keep only even seconds, and have a file stand for a link.
  return !copy || copy.size !== was.size || Math.abs(copy.mtime - was.mtime) >= 2e6;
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
  const isEmptied = () =>
    root.openFolder(about(name, UNLISTED)).use((files) => hasLostObjects((base as Base).folder, files, ".git"));
  const { counts, held, loss } = tally(earlier, base?.manifest, changes.edits, serial, isEmptied);
  const pages = (base?.manifest ?? new Manifest(store)).writeNext(name, serial, changes.edits);
  const record = {
    serial,
    time: scan.seen.time,
    ...counts,
    lost: loss.lost,
    exclude: store.settings.exclude,
    missed: missedIn(scan).map(({ path }) => path),
    overhead: pages + (folders + 3) * BLOCK,
  };
  writeRecord(root, about(name, RECORD_FILE), record, held);
  const found = findWipe(store, earlier, loss, Math.max(Date.now(), earlier.at(-1)?.time ?? 0));
  if (found) for (const one of found.kept) markWipe(store, one, found.wipe);
  if (!base) saveScrub(store);
  syncFileSystem(root.fd);
  root.rename(about(name, UNLISTED), root, name);
  fsyncSync(root.fd);
  const mended = base ? copied.filter((path) => isMended(base, changes, path)) : [];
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
  const scan =
    (base && how.scan) ?? scanAgainst(store, source, base && last && { name: last.name, manifest: base.manifest });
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
