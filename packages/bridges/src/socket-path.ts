import { closeSync, openSync } from "node:fs";
import { basename, dirname } from "node:path";
import { isMac } from "@paddock/sys";

/** In bytes, on macOS. Linux allows four more. */
export const LONGEST_SOCKET_PATH = 103;

/** Calls `use` with a name for `path` that a socket address can hold. `use` must bind or connect before it returns. */
export function withShortName<T>(path: string, use: (name: string) => T): T {
  if (isMac || Buffer.byteLength(path) <= LONGEST_SOCKET_PATH) return use(path);
  const folder = openSync(dirname(path), "r");
  try {
    return use(`/proc/self/fd/${folder}/${basename(path)}`);
  } finally {
    closeSync(folder);
  }
}
