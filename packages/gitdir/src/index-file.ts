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
  /** The entry that `tracks` expects to be asked about next. */
  next: number;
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
      next: 0,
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

/** Whether git tracks this path or, for a folder, anything below it. */
export function tracks(index: Index, path: BytePath, isFolder: boolean): boolean {
  // A walk meets files in nearly the order of the index.
  if (index.paths[index.next] !== path) index.next = placeOf(index.paths, path);
  if (index.paths[index.next] === path) {
    index.next++;
    return true;
  }
  const hasBelow = (sorted: BytePath[]) => sorted[placeOf(sorted, `${path}/`)]?.startsWith(`${path}/`) === true;
  const { paths, sharedPaths } = index;
  return sharedPaths[placeOf(sharedPaths, path)] === path || (isFolder && (hasBelow(paths) || hasBelow(sharedPaths)));
}

/** The SHA-1 id that the index has for a file, if the file had this size when git last looked. */
export function blobAt(index: Index, path: BytePath, size: number): string | undefined {
  if (index.hash !== "sha1") return undefined;
  const entry = index.paths[index.next - 1] === path ? index.next - 1 : placeOf(index.paths, path);
  const fits = index.paths[entry] === path && index.bytes.readUInt32BE((index.offsets[entry] as number) + 36) === size;
  return fits ? idAt(index, entry) : undefined;
}
