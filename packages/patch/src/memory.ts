import { collectGarbage, keepHeapSmall } from "@paddock/sys";

const CROWDED = 120e6;
const CHECK_EVERY = 12e6;

let unchecked = 0;

/**
 * To be called around the use of many `bytes`. V8 frees dead buffers only once they have grown by 64 MB or more,
 * which with large files one after another would double the memory in use.
 */
export function makeRoom(bytes: number): void {
  unchecked += bytes;
  if (unchecked < CHECK_EVERY) return;
  unchecked = 0;
  keepHeapSmall();
  if (process.memoryUsage.rss() >= CROWDED) collectGarbage();
}
