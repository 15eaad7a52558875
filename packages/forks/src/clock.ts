import { type Folder, sleep } from "@paddock/sys";
import { IN_BASE } from "./layout.ts";

const LONGEST_TICK_MS = 4000;

/** The time by the clock of the base's file system, whose ticks may be as long as seconds. */
function fileSystemNow(base: Folder): number {
  base.setTime(IN_BASE.marker, { mtime: Date.now() * 1000 });
  return base.stat(IN_BASE.marker)?.ctime ?? 0;
}

/** A source file whose ctime is this or later may change again without its ctime moving. */
export function sourceDoubtfulFrom(base: Folder, source: Folder): number {
  const sameClock = base.stat("")?.device === source.stat("")?.device;
  return fileSystemNow(base) - (sameClock ? 0 : LONGEST_TICK_MS * 1000);
}

/** Waits until that clock has passed a time, and returns what it shows. A clock that was set back is not waited for. */
export function waitUntilPast(base: Folder, time: number): number {
  const deadline = performance.now() + LONGEST_TICK_MS;
  for (let tries = 0; ; tries++) {
    const now = fileSystemNow(base);
    if (now > time || performance.now() > deadline) return now;
    // From Linux 6.13 on, a time that has been looked at moves with the next change.
    if (tries > 0) sleep(1);
  }
}
