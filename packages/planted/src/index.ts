export * from "./hard-links.ts";
export { scanEachFile } from "./listing.ts";
export * from "./notices.ts";
export type { Target } from "./record.ts";
export { runUnasked } from "./run-unasked.ts";
export { emptyScan, type Scan, scanFolder } from "./scan.ts";
export { accept, type SetAside } from "./set-aside.ts";
export { settleAbandoned, settleLate, settleShared, type WatchOptions, watch } from "./watch.ts";
