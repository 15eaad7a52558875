import { startOf, type Text } from "./text.ts";

/** Lines `from` up to `to` of a text. */
export interface Stretch {
  text: Text;
  from: number;
  to: number;
}

// No file can be made to fill one slot of a table whose hash it cannot know. The numbers do not depend on it.
const SEED = (Math.random() * 2 ** 32) | 0;

export const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function hashBytes(view: DataView, from: number, to: number, seed: number): number {
  let hash = seed;
  let at = from;
  for (; at + 4 <= to; at += 4) {
    hash = Math.imul(hash ^ view.getInt32(at, true), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  for (; at < to; at++) hash = Math.imul(hash ^ view.getUint8(at), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 16), 0x9e3779b1);
  return hash ^ (hash >>> 15);
}

/** How many bytes are alike from `at` in one view and from `otherAt` in another, up to `most`. */
export function matchLength(view: DataView, at: number, other: DataView, otherAt: number, most: number): number {
  let length = 0;
  while (length + 4 <= most && view.getInt32(at + length, true) === other.getInt32(otherAt + length, true)) length += 4;
  while (length < most && view.getUint8(at + length) === other.getUint8(otherAt + length)) length++;
  return length;
}

/**
 * Gives equal lines equal numbers, so that the search compares integers. A line's number is the place
 * where it is first seen, counting through both stretches.
 */
export function numberLines(old: Stretch, fresh: Stretch): [Int32Array, Int32Array] {
  const oldCount = old.to - old.from;
  const numbers = new Int32Array(oldCount + fresh.to - fresh.from);
  const hashes = new Int32Array(numbers.length);
  const slots = new Int32Array(2 ** (32 - Math.clz32(numbers.length * 1.5)));
  const mask = slots.length - 1;
  const [oldView, freshView] = [viewOf(old.text.bytes), viewOf(fresh.text.bytes)];

  function isLineAt(place: number, view: DataView, start: number, length: number): boolean {
    const isOld = place < oldCount;
    const text = isOld ? old.text : fresh.text;
    const line = isOld ? old.from + place : fresh.from + place - oldCount;
    const at = startOf(text, line);
    if (startOf(text, line + 1) - at !== length) return false;
    return matchLength(view, start, isOld ? oldView : freshView, at, length) === length;
  }

  let place = 0;
  for (const { text, from, to } of [old, fresh]) {
    const view = text === old.text ? oldView : freshView;
    for (let line = from; line < to; line++, place++) {
      const start = startOf(text, line);
      const end = startOf(text, line + 1);
      const hash = hashBytes(view, start, end, SEED);
      let slot = hash & mask;
      let first = (slots[slot] as number) - 1;
      while (first >= 0 && !(hashes[first] === hash && isLineAt(first, view, start, end - start))) {
        slot = (slot + 1) & mask;
        first = (slots[slot] as number) - 1;
      }
      if (first < 0) slots[slot] = place + 1;
      hashes[place] = hash;
      numbers[place] = first < 0 ? place : first;
    }
  }
  return [numbers.subarray(0, oldCount), numbers.subarray(oldCount)];
}
