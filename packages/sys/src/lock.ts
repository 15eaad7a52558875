import { constants } from "node:os";
import { errno, native, systemError } from "./libc.ts";

const flock = native("int flock(int, int)");
const OPERATION = { shared: 1, exclusive: 2, released: 8 };
const LOCK_NB = 4;

export type LockKind = keyof typeof OPERATION;

function request(fd: number, operation: number): boolean {
  while (flock(fd, operation) < 0) {
    if (errno() === constants.errno.EWOULDBLOCK) return false;
    if (errno() !== constants.errno.EINTR) throw systemError("flock");
  }
  return true;
}

/** Locks an open file or folder until it is closed, unless another holder stands in the way. */
export const tryLock = (fd: number, kind: LockKind): boolean => request(fd, OPERATION[kind] | LOCK_NB);

export function waitForLock(fd: number, kind: LockKind): void {
  request(fd, OPERATION[kind]);
}
