import { type BytePath, isFolder, unless } from "@paddock/sys";
import { writeState } from "@paddock/tree";
import type { Base } from "./changes.ts";
import { damageTo } from "./contents.ts";
import { isPath, isTime, listOf, type Shape, tryReadState } from "./state.ts";
import { CANNOT_WRITE, type Store } from "./store.ts";
import { FORMAT, HIDDEN } from "./store-file.ts";

const SCRUB_FILE = "scrub.json";
const SUSPECTS_FILE = "suspects.json";

const MINUTE = 60_000;
/** Each minute that passes earns the reading of this many bytes, or of this share of the snapshot if that is more. */
const BYTES_A_MINUTE = 2 ** 20;
const SHARE_A_MINUTE = 1 / (7 * 24 * 60);
/** So that a snapshot after a long pause is not held up. */
const MOST_MINUTES = 60;
const COST_OF_OPENING = 8192;

interface Scrub {
  time: number;
  /** Where to go on. */
  next: BytePath;
  /** Bytes earned and not yet read. A large file waits for them. */
  credit: number;
}

const SCRUB: Shape<Scrub> = { time: isTime, next: isPath, credit: Number.isFinite };
const SUSPECTS: Shape<{ rows: BytePath[] }> = { rows: listOf(isPath) };

/** Has the next snapshot check these files of the one before, rather than link them unread. */
export function suspect(store: Store, paths: BytePath[]): void {
  unless([...CANNOT_WRITE, "EACCES", "ENOENT"], () =>
    writeState(store.root, `${HIDDEN}/${SUSPECTS_FILE}`, FORMAT, { rows: paths }),
  );
}

export function clearSuspects(store: Store): void {
  if (store.root.stat(`${HIDDEN}/${SUSPECTS_FILE}`)) store.root.unlink(`${HIDDEN}/${SUSPECTS_FILE}`);
}

/**
 * An unchanged file is one copy in all snapshots, so damage to it would be handed on for ever.
 * This checks the suspects, and as many more files of the base, in turn, as the time that has passed pays for.
 */
export function findDamage(store: Store, { folder, manifest }: Base, bytes: number): Set<BytePath> {
  const suspects = tryReadState(store.root, `${HIDDEN}/${SUSPECTS_FILE}`, SUSPECTS)?.rows ?? [];
  const damaged = new Set<BytePath>();
  // The empty path stands for the manifest, and reading all of it fails at a damaged page.
  if (suspects.includes("")) for (const _ of manifest.entries());
  for (const path of suspects) {
    const entry = manifest.get(path);
    if (entry && !isFolder(entry) && damageTo(folder, path, entry)) damaged.add(path);
  }

  const time = Date.now();
  const last = tryReadState(store.root, `${HIDDEN}/${SCRUB_FILE}`, SCRUB);
  const minutes = Math.min(Math.abs(time - (last?.time ?? 0)) / MINUTE, MOST_MINUTES);
  if (minutes < 1) return damaged;
  let credit = (last?.credit ?? 0) + minutes * Math.max(BYTES_A_MINUTE, bytes * SHARE_A_MINUTE);
  let next = "";
  for (const [path, entry] of manifest.entries(last?.next)) {
    if (isFolder(entry)) continue;
    if (credit < entry.size + COST_OF_OPENING) {
      next = path;
      break;
    }
    credit -= entry.size + COST_OF_OPENING;
    if (damageTo(folder, path, entry)) damaged.add(path);
  }
  // Should this round fail, the next must not link what was found here.
  if (damaged.size > 0) suspect(store, [...damaged]);
  unless(CANNOT_WRITE, () => saveScrub(store, { time, next, credit: next ? credit : 0 }));
  return damaged;
}

export function saveScrub(store: Store, scrub: Scrub = { time: Date.now(), next: "", credit: 0 }): void {
  writeState(store.root, `${HIDDEN}/${SCRUB_FILE}`, FORMAT, scrub);
}
