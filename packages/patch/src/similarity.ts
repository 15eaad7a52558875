import type { Version } from "@paddock/tree";
import { hashBytes, viewOf } from "./lines/numbering.ts";
import { NEWLINE } from "./lines/text.ts";

const MAX_PIECE = 128;
const SKETCH_SIZE = 24;
const MAX_SLOTS = 2 ** 22;

/** Cuts any bytes into pieces that mostly outlast an edit elsewhere: lines, and parts of long lines. */
function eachPiece(version: Version, visit: (hash: number, length: number) => void): void {
  for (const chunk of version.chunks()) {
    const view = viewOf(chunk);
    for (let at = 0; at < chunk.length; ) {
      const lineEnd = chunk.indexOf(NEWLINE, at) + 1 || chunk.length;
      while (at < lineEnd) {
        const end = Math.min(at + MAX_PIECE, lineEnd);
        visit(hashBytes(view, at, end, 0), end - at);
        at = end;
      }
    }
  }
}

/** The lowest hashes of a version's pieces. Versions that are much alike share some. */
export function sketchOf(version: Version): number[] {
  const lowest: number[] = [];
  let bar = Number.POSITIVE_INFINITY;
  eachPiece(version, (hash) => {
    if (hash >= bar || lowest.includes(hash)) return;
    const above = lowest.findIndex((other) => other > hash);
    lowest.splice(above < 0 ? lowest.length : above, 0, hash);
    if (lowest.length > SKETCH_SIZE) bar = lowest.pop() as number;
  });
  return lowest;
}

/** The share of the larger version that the other has too, in percent. It is an estimate, and 100 is never given. */
export function similarityOf(a: Version, b: Version): number {
  const bytesByHash = new Int32Array(Math.min(2 ** (32 - Math.clz32(a.size + 4096)), MAX_SLOTS));
  const mask = bytesByHash.length - 1;
  let shared = 0;
  eachPiece(a, (hash, length) => {
    bytesByHash[hash & mask] = (bytesByHash[hash & mask] as number) + length;
  });
  eachPiece(b, (hash, length) => {
    const left = bytesByHash[hash & mask] as number;
    if (left < length) return;
    bytesByHash[hash & mask] = left - length;
    shared += length;
  });
  return Math.min(Math.floor((100 * shared) / Math.max(a.size, b.size)), 99);
}
