import { checked, isMac, native } from "./libc.ts";

export interface Modified {
  mtime: number;
  mtimeRest?: number;
}

const futimens = native("int futimens(int, void *)");
const UTIME_OMIT = isMac ? -2n : (1n << 30n) - 2n;
const timespecs = new BigInt64Array(new ArrayBuffer(32));
timespecs[1] = UTIME_OMIT;

/** The argument of `utimensat` that sets mtime exactly, which Node's seconds in a double cannot. */
export function toTimespecs({ mtime, mtimeRest = 0 }: Modified): BigInt64Array {
  const seconds = Math.floor(mtime / 1e6);
  timespecs[2] = BigInt(seconds);
  timespecs[3] = BigInt(Math.min(Math.max((mtime - seconds * 1e6) * 1000 + mtimeRest, 0), 999_999_999));
  return timespecs;
}

export function setOpenTime(fd: number, time: Modified): void {
  checked(futimens(fd, toTimespecs(time)), "futimens");
}

/** Blocks this thread. */
export function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}
