// What changes a machine. The caller holds the machine's lock.
export { capture } from "./capture.ts";
export { bringUp } from "./guest.ts";
export { adopt, create, destroy, SILENT, start, stop } from "./life.ts";
export { mount, unmount } from "./mounts.ts";
export { restore, save } from "./saves.ts";
