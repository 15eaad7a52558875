import { bytesVersion, type Version } from "@paddock/tree";
import { NEWLINE } from "../lines/text.ts";
import { findDeltas } from "./delta.ts";
import type { Piece } from "./pieces.ts";

const DIGITS = Buffer.from("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~");
const LINE_BYTES = 52;
const ADLER_BASE = 65521;
/** The most bytes after which both sums still fit in 31 bits. */
const ADLER_RUN = 3800;

function adler32(bytes: Buffer, sum: number): number {
  let [low, high] = [sum & 0xffff, sum >>> 16];
  for (let at = 0; at < bytes.length; low %= ADLER_BASE, high %= ADLER_BASE) {
    for (const end = Math.min(at + ADLER_RUN, bytes.length); at < end; at++) {
      low = (low + (bytes[at] as number)) | 0;
      high = (high + low) | 0;
    }
  }
  return (high << 16) | low;
}

/** One zlib stream. Node compresses a stream only asynchronously, so this one is joined from flushed parts. */
function* deflated(chunks: Iterable<Buffer>): Generator<Buffer> {
  const { deflateRawSync, constants }: typeof import("node:zlib") = require("node:zlib");
  yield Buffer.of(0x78, 0x01);
  let sum = 1;
  for (const chunk of chunks) {
    sum = adler32(chunk, sum);
    yield deflateRawSync(chunk, { level: 1, finishFlush: constants.Z_SYNC_FLUSH, chunkSize: chunk.length + 1024 });
  }
  // An empty last block, and the checksum.
  yield Buffer.of(0x03, 0x00, sum >>> 24, sum >>> 16, sum >>> 8, sum);
}

/** Git's base 85: each line starts with a letter that tells how many bytes it holds. */
function base85Lines(bytes: Buffer): Buffer {
  const lines = Buffer.allocUnsafe(Math.ceil(bytes.length / LINE_BYTES) * 2 + Math.ceil(bytes.length / 4) * 5);
  let length = 0;
  for (let at = 0; at < bytes.length; ) {
    const count = Math.min(bytes.length - at, LINE_BYTES);
    lines[length++] = DIGITS[9 + count] as number;
    for (const end = at + count; at < end; at += 4, length += 5) {
      const high = ((bytes[at] as number) << 24) | ((bytes[at + 1] ?? 0) << 16);
      const word = (high | ((bytes[at + 2] ?? 0) << 8) | (bytes[at + 3] ?? 0)) >>> 0;
      let rest = (word / 85) | 0;
      lines[length + 4] = DIGITS[word - rest * 85] as number;
      for (let place = 3; place >= 0; place--, rest = (rest / 85) | 0)
        lines[length + place] = DIGITS[rest % 85] as number;
    }
    lines[length++] = NEWLINE;
  }
  return lines;
}

function* binaryHunk(delta: Buffer | undefined, fresh: Version | undefined): Generator<Piece> {
  const data = delta ? bytesVersion(0, delta) : fresh;
  yield `${delta ? "delta" : "literal"} ${data?.size ?? 0}\n`;
  let rest = Buffer.alloc(0);
  for (const part of deflated(data?.chunks() ?? [])) {
    const bytes = Buffer.concat([rest, part]);
    const whole = bytes.length - (bytes.length % LINE_BYTES);
    yield base85Lines(bytes.subarray(0, whole));
    rest = bytes.subarray(whole);
  }
  yield base85Lines(rest);
  yield "\n";
}

/** The way from one version to the other, and the way back, which `git apply -R` needs. */
export function* binaryPatch(before: Version | undefined, after: Version | undefined): Generator<Piece> {
  yield "GIT binary patch\n";
  const [forth, back] = before && after ? findDeltas(before, after) : [];
  yield* binaryHunk(forth, after);
  yield* binaryHunk(back, before);
}
