import { CHUNK, type Version } from "@paddock/tree";
import { matchLength, viewOf } from "../lines/numbering.ts";
import { makeRoom } from "../memory.ts";

// Each window of the result is matched against the same window of the original, which bounds the memory.
const WINDOW = 8 * CHUNK;
const MAX_DELTA = 16 * CHUNK;
const BLOCK = 16;
const MAX_INSERT = 0x7f;
const MAX_COPY = 0xffff;
const MAX_OFFSET = 2 ** 32 - 1;

/** The chunks of a version, a window at a time. */
function* windowsOf(version: Version): Generator<Buffer[], undefined> {
  let chunks: Buffer[] = [];
  for (const chunk of version.chunks()) {
    if (chunks.push(chunk) * CHUNK < WINDOW) continue;
    yield chunks;
    chunks = [];
  }
  if (chunks.length > 0) yield chunks;
}

function hashBlock(view: DataView, at: number): number {
  const first = Math.imul(view.getInt32(at, true), 0x9e3779b1) + Math.imul(view.getInt32(at + 4, true), 0x85ebca6b);
  return (
    first + Math.imul(view.getInt32(at + 8, true), 0xc2b2ae35) + Math.imul(view.getInt32(at + 12, true), 0x27d4eb2f)
  );
}

/** Git's instructions that build a file from another. Writes past the end of the buffer are lost, but counted. */
function instructionsIn(buffer: Buffer) {
  const instructions = {
    length: 0,
    size(size: number): void {
      for (; size >= 0x80; size = Math.floor(size / 0x80)) buffer[instructions.length++] = 0x80 | (size % 0x80);
      buffer[instructions.length++] = size;
    },
    insert(bytes: Buffer, from: number, to: number): void {
      for (let at = from; at < to && instructions.length <= buffer.length; at += MAX_INSERT) {
        const count = Math.min(to - at, MAX_INSERT);
        buffer[instructions.length++] = count;
        bytes.copy(buffer, instructions.length, at, at + count);
        instructions.length += count;
      }
    },
    copy(offset: number, length: number): void {
      for (let done = 0; done < length; done += MAX_COPY) {
        const opcodeAt = instructions.length++;
        const count = Math.min(length - done, MAX_COPY);
        let opcode = 0x80;
        for (let place = 0; place < 6; place++) {
          const byte = (place < 4 ? (offset + done) >>> (8 * place) : count >>> (8 * (place - 4))) & 0xff;
          if (byte === 0) continue;
          opcode |= 1 << place;
          buffer[instructions.length++] = byte;
        }
        buffer[opcodeAt] = opcode;
      }
    },
  };
  return instructions;
}

function encodeWindow(old: Buffer, offset: number, fresh: Buffer, out: ReturnType<typeof instructionsIn>): void {
  const [oldView, freshView] = [viewOf(old), viewOf(fresh)];
  const shift = Math.clz32(Math.ceil(old.length / BLOCK) + 1);
  const blocks = new Int32Array(2 ** (32 - shift));
  for (let at = old.length - (old.length % BLOCK) - BLOCK; at >= 0; at -= BLOCK) {
    blocks[hashBlock(oldView, at) >>> shift] = at;
  }
  let done = 0;
  // Data that has long matched nothing is tried at wider steps. They are odd, so they still meet the blocks.
  for (let at = 0; at + BLOCK <= fresh.length; ) {
    let from = blocks[hashBlock(freshView, at) >>> shift] as number;
    let length = matchLength(oldView, from, freshView, at, Math.min(old.length - from, fresh.length - at));
    if (length < BLOCK) {
      at += Math.min((at - done) >> 12, 30) | 1;
      continue;
    }
    for (; at > done && from > 0 && old[from - 1] === fresh[at - 1]; at--, from--) length++;
    out.insert(fresh, done, at);
    out.copy(offset + from, length);
    at += length;
    done = at;
  }
  out.insert(fresh, done, fresh.length);
}

/** A delta in the making. It is given up once it is nearly as large as its result. */
function deltaBetween(old: Version, fresh: Version) {
  const isPossible = old.size >= BLOCK && old.size <= MAX_OFFSET;
  const buffer = Buffer.allocUnsafe(isPossible ? Math.min(Math.floor(fresh.size * 0.8), MAX_DELTA) : 0);
  const out = instructionsIn(buffer);
  out.size(old.size);
  out.size(fresh.size);
  return { out, bytes: () => (out.length <= buffer.length ? buffer.subarray(0, out.length) : undefined) };
}

/** Git's deltas from one version to another and back, from one reading of both. */
export function findDeltas(old: Version, fresh: Version): (Buffer | undefined)[] {
  const [forth, back] = [deltaBetween(old, fresh), deltaBetween(fresh, old)];
  const [olds, freshes] = [windowsOf(old), windowsOf(fresh)];
  try {
    for (let at = 0; at < Math.max(old.size, fresh.size) && (forth.bytes() || back.bytes()); at += WINDOW) {
      const [was = [], now = []] = [olds.next().value, freshes.next().value];
      makeRoom(2 * WINDOW);
      if (was.length === now.length && was.every((chunk, index) => chunk.equals(now[index] as Buffer))) {
        for (const { out } of [forth, back]) out.copy(at, Math.min(WINDOW, old.size - at));
        continue;
      }
      const [oldWindow, window] = [Buffer.concat(was), Buffer.concat(now)];
      if (forth.bytes()) encodeWindow(oldWindow, at, window, forth.out);
      if (back.bytes()) encodeWindow(window, at, oldWindow, back.out);
    }
  } finally {
    olds.return(undefined);
    freshes.return(undefined);
  }
  return [forth.bytes(), back.bytes()];
}
