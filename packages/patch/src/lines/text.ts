import { CHUNK, type Version } from "@paddock/tree";
import { makeRoom } from "../memory.ts";

/** Three texts and their line tables are in memory at once. Past either limit a file counts as binary. */
export const MAX_TEXT_BYTES = 24 * 2 ** 20;
export const MAX_TEXT_LINES = 500_000;

export const NEWLINE = 10;

/** Bytes cut into lines, each with its line end. */
export interface Text {
  bytes: Buffer;
  count: number;
  /** Where each line starts, and last where the text ends. */
  starts: Int32Array;
}

export const startOf = (text: Text, line: number): number => text.starts[line] as number;

export const sliceLines = (text: Text, from: number, to: number): Buffer =>
  text.bytes.subarray(startOf(text, from), startOf(text, to));

export function splitLines(bytes: Buffer): Text | undefined {
  const { length } = bytes;
  let starts = new Int32Array(Math.min(length >> 5, 2 ** 16) + 8);
  let count = 0;
  for (let at = 0; at < length; ) {
    at = bytes.indexOf(NEWLINE, at) + 1 || length;
    if (++count > MAX_TEXT_LINES) return undefined;
    if (count === starts.length) {
      const grown = new Int32Array(count * 2);
      grown.set(starts);
      starts = grown;
    }
    starts[count] = at;
  }
  return { bytes, count, starts };
}

/** The lines of a version, of which an absent one has none. Undefined where it is binary or too large. */
export function readText(version: Version | undefined): Text | undefined {
  if (version && version.size > MAX_TEXT_BYTES) return undefined;
  const isLarge = version !== undefined && version.size > CHUNK;
  if (isLarge) makeRoom(version.size);
  let bytes: Buffer = Buffer.allocUnsafe(isLarge ? version.size : 0);
  let filled = 0;
  for (const chunk of version?.chunks() ?? []) {
    if (chunk.includes(0)) return undefined;
    if (bytes.length === 0) bytes = chunk;
    else filled += chunk.copy(bytes, filled);
  }
  return splitLines(bytes);
}

/** The lines of all of them, unless one is binary. */
export function readTexts<Versions extends (Version | undefined)[]>(
  ...versions: Versions
): { [At in keyof Versions]: Text } | undefined {
  const texts: Text[] = [];
  for (const version of versions) {
    const text = readText(version);
    if (!text) return undefined;
    texts.push(text);
  }
  return texts as { [At in keyof Versions]: Text };
}
