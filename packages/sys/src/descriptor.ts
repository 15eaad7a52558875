import { readSync, writeSync } from "node:fs";
import { checked, native } from "./libc.ts";

const close = native("int close(int)");

/** For descriptors that a foreign call opened: in a worker, Node's own close warns about those. */
export function closeFd(fd: number): void {
  checked(close(fd), "close");
}

/** Runs `use` on a descriptor, then closes it. */
export function withFd<T>(fd: number, use: (fd: number) => T): T {
  try {
    return use(fd);
  } finally {
    closeFd(fd);
  }
}

/** Fills `buffer` from `position`, and returns the part that was filled, which is shorter only at the end of the file. */
export function readAt(fd: number, buffer: Buffer, position: number): Buffer {
  for (let filled = 0; filled < buffer.length; ) {
    const count = readSync(fd, buffer, filled, buffer.length - filled, position + filled);
    if (count === 0) return buffer.subarray(0, filled);
    filled += count;
  }
  return buffer;
}

/** Writes all of `bytes`, at `position` or else at the file's own. */
export function writeAll(fd: number, bytes: Uint8Array, position?: number): void {
  for (let done = 0; done < bytes.length; ) {
    done += writeSync(fd, bytes, done, bytes.length - done, position === undefined ? null : position + done);
  }
}
