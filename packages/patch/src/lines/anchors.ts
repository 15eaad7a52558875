/** Places in two sequences that are taken to match. Both lists rise. */
export interface Anchors {
  old: Int32Array;
  fresh: Int32Array;
}

const REPEATED = -1;

/** For each place, a hash of the `width` items that start there. */
function runHashes(items: Int32Array, width: number): Int32Array {
  const hashes = new Int32Array(Math.max(items.length - width + 1, 0));
  for (let at = 0; at < hashes.length; at++) {
    let hash = 0;
    for (let step = 0; step < width; step++) {
      hash = Math.imul(hash + (items[at + step] as number) + 1, 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    hashes[at] = hash;
  }
  return hashes;
}

/** For each of the `fresh` keys, its place among the `old` ones if it stands once in each, or else a negative number. */
function solePartners(old: Int32Array, fresh: Int32Array): Int32Array {
  const size = 2 ** (32 - Math.clz32(old.length * 1.5 + 1));
  const slots = new Int32Array(size);
  // For each old place: 0 while it has no partner, or the partner's place and one, or REPEATED.
  const partners = new Int32Array(old.length);
  function slotOf(key: number): number {
    let slot = key & (size - 1);
    while (slots[slot] && old[(slots[slot] as number) - 1] !== key) slot = (slot + 1) & (size - 1);
    return slot;
  }
  for (let at = 0; at < old.length; at++) {
    const slot = slotOf(old[at] as number);
    if (slots[slot]) partners[(slots[slot] as number) - 1] = REPEATED;
    else slots[slot] = at + 1;
  }
  const places = fresh.map((key, at) => {
    const place = (slots[slotOf(key)] as number) - 1;
    if (place >= 0) partners[place] = partners[place] ? REPEATED : at + 1;
    return place;
  });
  return places.map((place, at) => (place >= 0 && partners[place] === at + 1 ? place : -1));
}

/** The indices of a longest rising run among the values that are not negative. */
function longestRise(values: Int32Array): Int32Array {
  const ends = new Int32Array(values.length);
  const previous = new Int32Array(values.length);
  let length = 0;
  for (let at = 0; at < values.length; at++) {
    const value = values[at] as number;
    if (value < 0) continue;
    let low = 0;
    for (let high = length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((values[ends[middle] as number] as number) < value) low = middle + 1;
      else high = middle;
    }
    previous[at] = ends[low - 1] ?? -1;
    ends[low] = at;
    if (low === length) length++;
  }
  for (let at = length - 1; at > 0; at--) ends[at - 1] = previous[ends[at] as number] as number;
  return ends.slice(0, length);
}

/** The most runs of `width` items that stand once in each sequence, and in the same order. */
export function findAnchors(old: Int32Array, fresh: Int32Array, width: number): Anchors {
  const partners = solePartners(runHashes(old, width), runHashes(fresh, width));
  const places = longestRise(partners).filter((at) => old[partners[at] as number] === fresh[at]);
  return { old: places.map((at) => partners[at] as number), fresh: places };
}
