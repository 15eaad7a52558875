import { type BytePath, type Folder, NOT_A_FILE, readAt, replaceFile, unless, withFd, writeAll } from "@paddock/sys";
import { damaged, parseState } from "./state-file.ts";

/** Each part begins at a multiple of this, so that numbers are read where they lie. */
const WORD = 8;
const MAX_SIZE = 2 ** 31;

const padded = (length: number): number => Math.ceil(length / WORD) * WORD;

/** Against damage, not against forgery. Loading node:crypto would take longer than this does. */
export function checksum(bytes: Buffer): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const { length } = bytes;
  let sum = 0x811c9dc5 | 0;
  for (let at = 0; at < length; ) {
    const isWord = at + 4 <= length;
    sum = Math.imul(((sum << 5) | (sum >>> 27)) ^ (isWord ? view.getInt32(at, true) : view.getUint8(at)), 0x01000193);
    at += isWord ? 4 : 1;
  }
  return sum;
}

/** Saves a line of JSON with a format version, then arrays as they lie in memory, then a checksum of it all. */
export function writeParts(folder: Folder, name: BytePath, format: number, head: object, parts: ArrayBufferView[]) {
  const line = Buffer.from(`${JSON.stringify({ format, ...head, parts: parts.map((part) => part.byteLength) })}\n`);
  const file = Buffer.alloc([line, ...parts].reduce((sum, part) => sum + padded(part.byteLength), WORD));
  let at = 0;
  for (const part of [line, ...parts]) {
    file.set(new Uint8Array(part.buffer, part.byteOffset, part.byteLength), at);
    at += padded(part.byteLength);
  }
  file.writeInt32LE(checksum(file.subarray(0, at)), at);
  replaceFile(folder, name, (fd) => writeAll(fd, file), 0o600);
}

/** What `writeParts` saved, in memory that threads can share. Undefined where there is no such file. */
export function readParts<Head>(folder: Folder, name: BytePath, format: number): [Head, ...Buffer[]] | undefined {
  const opened = unless(NOT_A_FILE, () => folder.openFile(name));
  if (!opened) return undefined;
  const size = Math.min(opened.stat.size, MAX_SIZE);
  const file = withFd(opened.fd, (fd) => readAt(fd, Buffer.from(new SharedArrayBuffer(size)), 0));
  const lineLength = file.indexOf("\n") + 1;
  const head = parseState<Head & { parts: number[] }>(folder, name, format, file.toString("utf8", 0, lineLength));
  if (file.length % WORD > 0 || file.readInt32LE(file.length - WORD) !== checksum(file.subarray(0, -WORD))) {
    throw damaged(folder, name);
  }
  let end = lineLength;
  const parts = head.parts.map((length) => {
    const start = padded(end);
    end = start + length;
    return file.subarray(start, end);
  });
  return [head, ...parts];
}

export const float64sIn = (part: Buffer) => new Float64Array(part.buffer, part.byteOffset, part.length / 8);
export const uint32sIn = (part: Buffer) => new Uint32Array(part.buffer, part.byteOffset, part.length / 4);
