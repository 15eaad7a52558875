import { closeSync, openSync, readSync } from "node:fs";

/** Unguessable hexadecimal digits, without the milliseconds that node:crypto takes to load. */
export function randomHex(digits: number): string {
  const bytes = Buffer.alloc(digits / 2);
  const fd = openSync("/dev/urandom", "r");
  readSync(fd, bytes);
  closeSync(fd);
  return bytes.toString("hex");
}
