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

function hashLines({ text, from, to }: Stretch, hashes: Int32Array): void {
  const view = viewOf(text.bytes);
  for (let line = from; line < to; line++) {
    hashes[line - from] = hashBytes(view, startOf(text, line), startOf(text, line + 1), SEED);
  }
}

/** For each place, the first one that has its hash and is alike. The loop is tight, so its cache misses overlap. */
function firstPlaces(hashes: Int32Array, areAlike: (a: number, b: number) => boolean): Int32Array {
  const firsts = new Int32Array(hashes.length);
  const slots = new Int32Array(2 ** (32 - Math.clz32(hashes.length * 1.5)));
  const mask = slots.length - 1;
  for (let place = 0; place < hashes.length; place++) {
    const hash = hashes[place] as number;
    let slot = hash & mask;
    let first = (slots[slot] as number) - 1;
    while (first >= 0 && !(hashes[first] === hash && areAlike(first, place))) {
      slot = (slot + 1) & mask;
      first = (slots[slot] as number) - 1;
    }
    if (first < 0) slots[slot] = place + 1;
    firsts[place] = first < 0 ? place : first;
  }
  return firsts;
}

/**
 * Gives equal lines equal numbers, so that the search compares integers. A line's number is the place
 * where it is first seen, counting through both stretches.
 */
export function numberLines(old: Stretch, fresh: Stretch): [Int32Array, Int32Array] {
  const oldCount = old.to - old.from;
  const hashes = new Int32Array(oldCount + fresh.to - fresh.from);
  hashLines(old, hashes);
  hashLines(fresh, hashes.subarray(oldCount));
  const [oldView, freshView] = [viewOf(old.text.bytes), viewOf(fresh.text.bytes)];
  const viewAt = (place: number) => (place < oldCount ? oldView : freshView);
  const boundOf = (place: number, step: number) =>
    place < oldCount
      ? startOf(old.text, old.from + place + step)
      : startOf(fresh.text, fresh.from + place - oldCount + step);

  const numbers = firstPlaces(hashes, (a, b) => {
    const length = boundOf(a, 1) - boundOf(a, 0);
    if (boundOf(b, 1) - boundOf(b, 0) !== length) return false;
    return matchLength(viewAt(a), boundOf(a, 0), viewAt(b), boundOf(b, 0), length) === length;
  });
  return [numbers.subarray(0, oldCount), numbers.subarray(oldCount)];
}
