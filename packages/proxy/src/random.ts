import { openSync, readSync } from "node:fs";
import { withFd } from "@paddock/sys";

/** Unguessable hexadecimal digits, without the milliseconds that node:crypto takes to load. */
export function randomHex(digits: number): string {
  const bytes = Buffer.alloc(digits / 2);
  withFd(openSync("/dev/urandom", "r"), (fd) => readSync(fd, bytes));
  return bytes.toString("hex");
}
