import { constants } from "node:os";
import { checked, errno, isMac, native } from "./libc.ts";

const lseek = native("int64_t lseek(int, int64_t, int)");
const ioctl = native("int ioctl(int, unsigned long, long)");
const [SEEK_DATA, SEEK_HOLE] = isMac ? [4, 3] : [3, 4];
const FICLONE = 0x40049409;

export function rewind(fd: number): void {
  checked(lseek(fd, 0, 0), "lseek");
}

/** The stretches of a file's first `size` bytes that are not holes, as start and end. Moves the file's position. */
export function* dataRanges(fd: number, size: number): Generator<[number, number]> {
  for (let at = 0; at < size; ) {
    const start = lseek(fd, at, SEEK_DATA);
    if (start < 0 && errno() === constants.errno.ENXIO) return;
    if (start >= size) return;
    // A file system that cannot tell has no holes to keep.
    const hole = start < 0 ? -1 : lseek(fd, start, SEEK_HOLE);
    const end = hole > start ? Math.min(hole, size) : size;
    yield [Math.max(start, at), end];
    at = end;
  }
}

/** Linux: makes an empty file share the blocks of another. False where the file system cannot. */
export const shareBlocks = (from: number, to: number): boolean => ioctl(to, FICLONE, from) === 0;
