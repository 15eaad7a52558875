import { isMac, native } from "./libc.ts";

const getrlimit = native("int getrlimit(int, void *)");
const RLIMIT_NOFILE = isMac ? 8 : 7;

/**
 * How many connections one part of this process may hold for others. Its clients must not use up the descriptors
 * that the process needs to supervise them, and to clear up after them.
 */
export function connectionLimit(): number {
  const limits = BigUint64Array.of(1024n, 1024n);
  getrlimit(RLIMIT_NOFILE, limits);
  return Math.floor(Number(limits[0]) / 4);
}
