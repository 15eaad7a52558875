import type { Hash } from "node:crypto";
import { ftruncateSync } from "node:fs";
import { dataRanges, readAt, type Stat, writeAll } from "@paddock/sys";
import { type PackWriter, ZEROS } from "./pack.ts";
import { CHUNK } from "./version.ts";

/** Where the bytes of a file go. `to` is an empty file. */
export interface Sinks {
  to?: number | undefined;
  pack?: PackWriter | undefined;
  hash?: Hash | undefined;
  onBytes?: (count: number) => void;
}

let crypto: typeof import("node:crypto") | undefined;

export function newHash(algorithm: "sha1" | "sha256"): Hash {
  crypto ??= require("node:crypto") as typeof import("node:crypto");
  return crypto.createHash(algorithm);
}

/** Small enough to stay in the processor's cache from the read to the last sink. */
const buffer = Buffer.allocUnsafeSlow(CHUNK / 4);

/** One read feeds a copy, a pack and a hash. Holes stay holes. Returns the length that was read. */
export function pour(from: number, { size, blocks }: Stat, { to, pack, hash, onBytes }: Sinks): number {
  let at = 0;
  const skipTo = (end: number) => {
    if (end === at) return;
    pack?.skip(end - at);
    for (let left = end - at; hash && left > 0; left -= CHUNK) hash.update(ZEROS.subarray(0, Math.min(left, CHUNK)));
    if (to !== undefined) ftruncateSync(to, end);
    onBytes?.(end - at);
    at = end;
  };
  for (const [start, end] of blocks * 512 < size ? dataRanges(from, size) : ([[0, size]] as const)) {
    skipTo(start);
    while (at < end) {
      const bytes = readAt(from, buffer.subarray(0, Math.min(buffer.length, end - at)), at);
      if (bytes.length === 0) return at;
      if (to !== undefined) writeAll(to, bytes, at);
      pack?.append(bytes);
      hash?.update(bytes);
      onBytes?.(bytes.length);
      at += bytes.length;
    }
  }
  skipTo(size);
  return size;
}
