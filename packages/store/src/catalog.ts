import { Failure } from "@paddock/cli";
import { type BytePath, Folder, isFolder, MISSING, tryLock, unless } from "@paddock/sys";
import { isOwnName, timeOfName } from "./names.ts";
import type { Holding } from "./space.ts";
import { type Store, tryReadState } from "./store.ts";
import { HIDDEN } from "./store-file.ts";
import type { Wipe } from "./wipes.ts";

export const RECORD_FILE = "record.json";
export const WIPE_FILE = "wipe.json";

/** What is written about a snapshot when it is taken. Counts are of files and links, against the one before. */
export interface SnapshotRecord extends Holding {
  /** By the clock, in milliseconds since 1970. The name says later where the clock had gone back. */
  time: number;
  files: number;
  added: number;
  changed: number;
  removed: number;
  /** How many files are somebody's work, and how many such were lost. */
  work: number;
  lost: number;
  exclude: string[];
  /** What was there, but could not be saved. */
  missed: BytePath[];
}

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

function describe(store: Store, name: string): Snapshot[] {
  const time = timeOfName(name);
  const stat = time === undefined ? undefined : store.root.stat(name);
  if (time === undefined || !stat || !isFolder(stat)) return [];
  const plain = { name, path: store.pathOf(name), time };
  const record = isOwnName(name) ? tryReadState<SnapshotRecord>(store.root, about(name, RECORD_FILE)) : undefined;
  if (!record?.held) return [plain];
  const wipe = store.root.stat(about(name, WIPE_FILE)) && tryReadState<Wipe>(store.root, about(name, WIPE_FILE));
  return [{ ...plain, time: record.time, record, ...(wipe && { wipe }) }];
}

/** Oldest first. */
export function readCatalog(store: Store): Snapshot[] {
  const snapshots = store.root.list("").flatMap((name) => describe(store, name));
  let latest = Number.POSITIVE_INFINITY;
  for (const snapshot of snapshots.filter(({ name }) => isOwnName(name)).reverse()) {
    latest = snapshot.time = Math.min(snapshot.time, latest);
  }
  return snapshots.sort((a, b) => a.time - b.time);
}

/** Locks a snapshot's description until the result is closed: readers share it, and pruning needs it alone. */
export function tryHold(store: Store, name: string, kind: "shared" | "exclusive"): Folder | undefined {
  const folder = unless(MISSING, () => store.root.openFolder(about(name)));
  // NFS gives no exclusive lock on a folder. Pruning goes on there, and a reader reports what it misses.
  if (folder && (unless(["EBADF", "ENOLCK"], () => tryLock(folder.fd, kind)) ?? true)) return folder;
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
