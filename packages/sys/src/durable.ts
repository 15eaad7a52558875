import { isMac, koffi, native, systemError } from "./libc.ts";

const syncfs = native("int syncfs(int)");
const syncVolume = native("int fsync_volume_np(int, int)");
const [SYNC_VOLUME_FULLSYNC, SYNC_VOLUME_WAIT] = [1, 2];
const syncRange = native("int sync_file_range(int, int64_t, int64_t, unsigned int)");
const [WAIT_BEFORE, WRITE] = [1, 2];

/** Returns once all that was written to the file system of `fd` is on its disk. */
export function syncFileSystem(fd: number): void {
  const result = isMac ? syncVolume(fd, SYNC_VOLUME_FULLSYNC | SYNC_VOLUME_WAIT) : syncfs(fd);
  if (result !== 0) throw systemError("syncfs", undefined, result > 0 ? result : undefined);
}

/**
 * Linux: has another thread start on what `syncFileSystem` will have to do, while this one goes on writing.
 * The kernel tells each open file of a write error once, so `fd` must not be the one that is synced in the end.
 */
export function syncAhead(fd: number): Promise<unknown> {
  if (isMac) return Promise.resolve();
  return new Promise((done) => koffi().load(null).func("int syncfs(int)").async(fd, done));
}

/** Linux: sends a file's changed pages on their way to the disk. The next write through mmap then moves its ctime. */
export function startWriteback(fd: number): void {
  if (!isMac) syncRange(fd, 0, 0, WAIT_BEFORE | WRITE);
}
