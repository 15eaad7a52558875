import { Failure, t } from "@paddock/cli";
import { type BytePath, type Folder, readFile, type Stat } from "@paddock/sys";

/** Git's index, as gitformat-index(5) describes it. */
export interface Index {
  bytes: Buffer;
  hash: "sha1" | "sha256";
  /** When it was written, in microseconds. */
  mtime: number;
  /** One for each entry. */
  paths: BytePath[];
  offsets: number[];
  /** In a split index, the paths that the shared part adds. */
  sharedPaths: BytePath[];
  /** The entry that was last asked about. */
  last: number;
}

const STAT_LENGTH = 40;
const MAX_PATH_BYTES = 2 ** 29;
const EXTENDED = 0x4000;
const hashLength = (hash: Index["hash"]): number => (hash === "sha1" ? 20 : 32);

function parseEntries(bytes: Buffer, hash: Index["hash"]) {
  const version = bytes.readUInt32BE(4);
  const text = bytes.toString("latin1");
  if (!text.startsWith("DIRC") || version < 2 || version > 4) throw new RangeError();
  const [paths, offsets] = [[] as BytePath[], [] as number[]];
  const flagsAt = STAT_LENGTH + hashLength(hash);
  const entriesEnd = bytes.length - hashLength(hash);
  let [at, pathBytes] = [12, 0];
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    let nameAt = at + flagsAt + (bytes.readUInt16BE(at + flagsAt) & EXTENDED ? 4 : 2);
    let start = "";
    if (version === 4) {
      let dropped = bytes.readUInt8(nameAt) & 127;
      while (bytes.readUInt8(nameAt++) & 128) dropped = (dropped + 1) * 128 + (bytes.readUInt8(nameAt) & 127);
      const previous = paths[paths.length - 1] ?? "";
      if (dropped > previous.length) throw new RangeError();
      start = previous.slice(0, previous.length - dropped);
    }
    const end = text.indexOf("\0", nameAt);
    // Version 4 shares the starts of paths, so a small file could stand for more than fits in memory.
    pathBytes += start.length + end - nameAt;
    if (end < 0 || pathBytes > MAX_PATH_BYTES) throw new RangeError();
    paths.push(start + text.slice(nameAt, end));
    offsets.push(at);
    at = version === 4 ? end + 1 : at + ((end - at + 8) & ~7);
  }
  if (at > entriesEnd) throw new RangeError();
  let shared: string | undefined;
  for (; at + 8 <= entriesEnd; at += 8 + bytes.readUInt32BE(at + 4)) {
    if (text.startsWith("link", at)) shared = bytes.toString("hex", at + 8, at + 8 + hashLength(hash));
  }
  return { paths, offsets, shared };
}

/** Undefined where a repository has none yet. */
export function readIndex(gitDir: Folder, hash: Index["hash"]): Index | undefined {
  // The time is read first: an earlier one only makes more entries doubtful.
  const mtime = gitDir.stat("index")?.mtime ?? 0;
  const bytes = readFile(gitDir, "index");
  if (!bytes) return undefined;
  try {
    const { paths, offsets, shared } = parseEntries(bytes, hash);
    const sharedBytes = shared && readFile(gitDir, `sharedindex.${shared}`);
    return {
      bytes,
      hash,
      mtime,
      paths,
      offsets,
      last: 0,
      sharedPaths: sharedBytes ? parseEntries(sharedBytes, hash).paths : [],
    };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Failure(
      gitDir.nameOf("index"),
      t`is damaged`,
      t`remove it and run \`git reset\`, which writes a new one`,
    );
  }
}

/** The id of the object that an entry names. */
export function idAt({ bytes, hash, offsets }: Index, entry: number): string {
  const start = (offsets[entry] as number) + STAT_LENGTH;
  return bytes.toString("hex", start, start + hashLength(hash));
}

/** A copy of a file, with the original's ctime and inode as they were when it was read. */
export type CopyStat = Pick<Stat, "ctime" | "ctimeRest" | "mtime" | "mtimeRest" | "inode"> & {
  sourceCtime: number;
  sourceInode: number;
};

/**
 * The bytes of an index for a copy of its work tree. Where an entry vouches for the original file, it now
 * vouches for the copy, so git's first look at the copy reads no file. Other entries match nothing, as before.
 */
export function indexForCopy(
  { bytes, hash, mtime, paths, offsets }: Index,
  copyOf: (path: BytePath) => CopyStat | undefined,
  owner: { uid: number; gid: number },
): Buffer {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const timeAt = (at: number) => view.getUint32(at) * 1e6 + Math.floor(view.getUint32(at + 4) / 1000);
  const setTime = (at: number, time: number, rest: number) => {
    view.setUint32(at, time / 1e6);
    view.setUint32(at + 4, (time % 1e6) * 1000 + rest);
  };
  for (let entry = 0; entry < paths.length; entry++) {
    const at = offsets[entry] as number;
    const copy = copyOf(paths[entry] as BytePath);
    if (!copy || timeAt(at) !== copy.sourceCtime || view.getUint32(at + 20) !== copy.sourceInode % 2 ** 32) continue;
    // A file may have changed again within the tick in which the index was written.
    if (timeAt(at) >= mtime || timeAt(at + 8) >= mtime) continue;
    setTime(at, copy.ctime, copy.ctimeRest);
    setTime(at + 8, copy.mtime, copy.mtimeRest);
    view.setUint32(at + 20, copy.inode % 2 ** 32);
    view.setUint32(at + 28, owner.uid);
    view.setUint32(at + 32, owner.gid);
  }
  const { createHash }: typeof import("node:crypto") = require("node:crypto");
  const end = bytes.length - hashLength(hash);
  createHash(hash).update(bytes.subarray(0, end)).digest().copy(bytes, end);
  return bytes;
}

function placeOf(sorted: readonly BytePath[], path: BytePath): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as BytePath) < path) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The entry for a path, or -1. A walk meets files in nearly the order of the index, and asks of each more than once. */
function entryOf(index: Index, path: BytePath): number {
  const { paths, last } = index;
  if (paths[last] !== path) index.last = paths[last + 1] === path ? last + 1 : placeOf(paths, path);
  return paths[index.last] === path ? index.last : -1;
}

/** Whether git tracks this path or, for a folder, anything below it. */
export function tracks(index: Index, path: BytePath, isFolder: boolean): boolean {
  if (entryOf(index, path) >= 0) return true;
  const hasBelow = (sorted: BytePath[]) => sorted[placeOf(sorted, `${path}/`)]?.startsWith(`${path}/`) === true;
  const { paths, sharedPaths } = index;
  return sharedPaths[placeOf(sharedPaths, path)] === path || (isFolder && (hasBelow(paths) || hasBelow(sharedPaths)));
}

/** The low 32 bits of a file's size when git last looked at it, or 0. */
export function sizeOf(index: Index, path: BytePath): number {
  const entry = entryOf(index, path);
  return entry < 0 ? 0 : index.bytes.readUInt32BE((index.offsets[entry] as number) + 36);
}

/** The SHA-1 id that the index has for a file. */
export function blobOf(index: Index, path: BytePath): string | undefined {
  const entry = index.hash === "sha1" ? entryOf(index, path) : -1;
  return entry < 0 ? undefined : idAt(index, entry);
}

/** How many files the work tree should hold: a sparse one marks the others with an extended flag. */
export const checkedOut = ({ bytes, hash, offsets }: Index): number =>
  offsets.reduce((sum, at) => sum + (bytes.readUInt16BE(at + STAT_LENGTH + hashLength(hash)) & EXTENDED ? 0 : 1), 0);
