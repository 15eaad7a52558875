import { constants } from "node:fs";
import { closeFd, isFolder, lastStat, O_FOLDER, openat, queryAmong, queryAt, toNative } from "@paddock/sys";

/** The first columns of a row of marks. Some file systems have no true ctime, so the others are compared too. */
export const MARK = { ctime: 0, inode: 1, mode: 2, size: 3, mtime: 4 } as const;

/** A tree as it was once seen. */
export interface Survey {
  /** A `PathList` in the order of a walk, which names every folder on the way to each path. */
  paths: { bytes: Uint8Array; starts: Uint32Array };
  /** A row for each path. A ctime of 0 or NaN vouches for nothing. The size of a folder does not count. */
  marks: Float64Array;
  columns: number;
  /** Whether the rows have an mtime. */
  hasMtime?: boolean;
  /** Nothing with this ctime or a later one is vouched for. */
  doubtfulFrom?: number;
}

/** What the threads of a survey share. */
export interface SurveyJob extends Survey {
  rootFd: number;
  /** 1 for each path that was found as it was. What no thread gets to is thus looked at again by the caller. */
  vouched: Uint8Array;
  /** The next block to take, and how many workers are busy. */
  counters: Int32Array;
}

export const [NEXT_BLOCK, BUSY] = [0, 1];
export const BLOCK = 1024;
const SLASH = 47;

function surveyBlock(job: SurveyJob, query: ReturnType<typeof queryAmong>, first: number, end: number): void {
  const { marks, columns, hasMtime, vouched, doubtfulFrom = Infinity } = job;
  const { starts, bytes } = job.paths;
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  // The open folders on the way, and the length of each one's path with its slash. One that fails to open is -1.
  const [fds, lengths] = [[job.rootFd], [0]];
  let depth = 0;
  for (let place = first; place < end; place++) {
    const start = starts[place] as number;
    const stop = (starts[place + 1] as number) - 1;
    let name = stop;
    while (name > start && bytes[name - 1] !== SLASH) name--;
    while ((lengths[depth] as number) > name - start) leave(fds[depth--] as number);
    for (let from = start + (lengths[depth] as number); from < name; from = start + (lengths[depth] as number)) {
      const slash = bytes.indexOf(SLASH, from);
      const step = toNative(text.toString("latin1", from, slash));
      fds[depth + 1] = openat(fds[depth] as number, step, O_FOLDER | constants.O_NOFOLLOW);
      lengths[++depth] = slash + 1 - start;
    }
    if ((name === stop ? queryAt(job.rootFd, ".") : query(fds[depth] as number, name)) < 0) continue;
    const now = lastStat();
    const row = place * columns;
    const isSame =
      marks[row + MARK.ctime] === now.ctime &&
      marks[row + MARK.inode] === now.inode &&
      marks[row + MARK.mode] === now.mode &&
      (marks[row + MARK.size] === now.size || isFolder(now)) &&
      (!hasMtime || marks[row + MARK.mtime] === now.mtime);
    if (isSame && now.ctime !== 0 && now.ctime < doubtfulFrom) vouched[place] = 1;
  }
  while (depth > 0) leave(fds[depth--] as number);
}

function leave(fd: number): void {
  if (fd >= 0) closeFd(fd);
}

/** Takes blocks until none is left. A thread that comes too late for any makes no foreign call. */
export function surveyBlocks(job: SurveyJob): void {
  let query: ReturnType<typeof queryAmong> | undefined;
  for (;;) {
    const first = Atomics.add(job.counters, NEXT_BLOCK, 1) * BLOCK;
    if (first >= job.vouched.length) return;
    query ??= queryAmong(job.paths.bytes);
    surveyBlock(job, query, first, Math.min(first + BLOCK, job.vouched.length));
  }
}
