import { koffi, type NativeCall } from "./libc.ts";

let close: { async: NativeCall<void> } | undefined;

/**
 * Closes a descriptor that was only read, on another thread. The last close of a deleted file frees its blocks,
 * which can wait for the disk to be told.
 */
export function closeLater(fd: number): Promise<unknown> {
  close ??= koffi().load(null).func("int close(int)");
  return new Promise((done) => close?.async(fd, done));
}
