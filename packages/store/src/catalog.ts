import { Failure } from "@paddock/cli";
import { type BytePath, Folder, isFolder, MISSING, tryLock, unless } from "@paddock/sys";
import { writeState } from "@paddock/tree";
import { isOwnName, timeOfName } from "./names.ts";
import { readRecord, type SnapshotRecord } from "./record.ts";
import { isText, isTime, optional, type Shape, tryReadState } from "./state.ts";
import type { Store } from "./store.ts";
import { FORMAT, HIDDEN } from "./store-file.ts";
import type { Wipe } from "./wipes.ts";

export const RECORD_FILE = "record.json";
const WIPE_FILE = "wipe.json";

const WIPE: Shape<Wipe> = {
  time: isTime,
  before: isText,
  lost: Number.isInteger,
  of: Number.isInteger,
  byRestore: optional((value) => value === true),
};

export interface Snapshot {
  name: string;
  path: string;
  /** Never later than that of the next snapshot. */
  time: number;
  /** Without one it is a plain folder, such as agsekit's, which is never deleted or built upon. */
  record?: SnapshotRecord;
  /** The mass deletion that came after it. */
  wipe?: Wipe;
}

export type Recorded = Snapshot & { record: SnapshotRecord };

export const isRecorded = (snapshot: Snapshot): snapshot is Recorded => snapshot.record !== undefined;

/** A path among the files that describe a snapshot, from the root of the store. */
export const about = (name: string, file?: string): BytePath => `${HIDDEN}/${name}${file ? `/${file}` : ""}`;

function describe(store: Store, name: string): Snapshot | undefined {
  const time = timeOfName(name);
  const stat = time === undefined ? undefined : store.root.stat(name);
  if (time === undefined || !stat || !isFolder(stat)) return undefined;
  const path = store.pathOf(name);
  const record = isOwnName(name) ? readRecord(store.root, about(name, RECORD_FILE)) : undefined;
  if (!record) return { name, path, time };
  // Damage to the mark must not cost the snapshot that it keeps.
  const standIn = (time: number): Wipe => ({ time, before: name, lost: record.work, of: record.work });
  const wipe = tryReadState(store.root, about(name, WIPE_FILE), WIPE, standIn);
  return { name, path, time: record.time, record, ...(wipe && { wipe }) };
}

export function markWipe(store: Store, snapshot: Snapshot, wipe: Wipe): void {
  writeState(store.root, about(snapshot.name, WIPE_FILE), FORMAT, wipe);
  snapshot.wipe = wipe;
}

/** Oldest first. A snapshot's description is read once while the store is open. */
export function readCatalog(store: Store): Snapshot[] {
  let snapshots: Snapshot[] = [];
  // Another command may add one and prune another meanwhile, which a second listing shows.
  for (
    let names = store.root.list(""), before: string[] = [];
    `${names}` !== `${before}`;
    names = store.root.list("")
  ) {
    snapshots = names.flatMap((name) => store.described.get(name) ?? describe(store, name) ?? []);
    store.described = new Map(snapshots.map((snapshot) => [snapshot.name, snapshot]));
    before = names;
  }
  let latest = Number.POSITIVE_INFINITY;
  for (const snapshot of snapshots.filter(({ name }) => isOwnName(name)).reverse()) {
    latest = snapshot.time = Math.min(snapshot.time, latest);
  }
  return snapshots.sort((a, b) => a.time - b.time);
}

/** The catalog, for a long job. Where even its newest is pruned meanwhile, it goes on with those that came since. */
export function* eachSnapshot(store: Store): Generator<Snapshot> {
  const met = new Set<string>();
  for (let newest: Snapshot | undefined; !newest || !store.root.stat(newest.name); ) {
    const rest = readCatalog(store).filter(({ name }) => !met.has(name));
    if (rest.length === 0) return;
    for (newest of rest) {
      met.add(newest.name);
      yield newest;
    }
  }
}

/** NFS gives no exclusive lock on a folder. Work goes on there, and a reader reports what it misses. */
export const tryLockFolder = ({ fd }: Folder, kind: "shared" | "exclusive"): boolean =>
  unless(["EBADF", "ENOLCK"], () => tryLock(fd, kind)) ?? true;

/** Locks a snapshot's description until the result is closed: readers share it, and pruning needs it alone. */
export function tryHold(store: Store, name: string, kind: "shared" | "exclusive"): Folder | undefined {
  const folder = unless(MISSING, () => store.root.openFolder(about(name)));
  if (folder && tryLockFolder(folder, kind)) return folder;
  return void folder?.close();
}

/** Runs `use` on a snapshot's open folder, which is not pruned meanwhile. Undefined where that has just happened. */
export async function whileHeld<T>(
  store: Store,
  { name, path, record }: Snapshot,
  use: (folder: Folder) => T | Promise<T>,
): Promise<T | undefined> {
  const hold = record && tryHold(store, name, "shared");
  const folder = record && !hold ? undefined : unless(MISSING, () => Folder.open(path));
  try {
    return folder && (await use(folder));
  } finally {
    folder?.close();
    hold?.close();
  }
}

export const justPruned = ({ name }: Snapshot): Failure =>
  new Failure(name, "has just been pruned", "choose another from `snapshot list`");
