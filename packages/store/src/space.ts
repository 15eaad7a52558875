/** A serial, and the bytes of the copies made up to that serial and after that of the pair before. */
export type Held = [number, number];

/**
 * The space that a snapshot takes. A file is linked only from the snapshot before, so each copy lives in
 * an unbroken run of snapshots. Knowing where the runs begin gives every sum without looking at a file.
 */
export interface Holding {
  /** Greater than that of every earlier snapshot. */
  serial: number;
  /** Its pairs from after a serial on, in rising order. */
  heldAfter(serial: number): Held[];
  /** The bytes of its folders and manifest, which it shares with none. */
  overhead: number;
}

export const BLOCK = 4096;

/** What a copy of this file takes on a common disk. */
export const spaceFor = ({ size, blocks }: { size: number; blocks: number }): number =>
  Math.min(Math.ceil(size / BLOCK) * BLOCK, blocks * 512 < size ? blocks * 512 : Number.POSITIVE_INFINITY);

const heldBetween = (holding: Holding | undefined, after: number, upTo: number): number =>
  holding?.heldAfter(after).reduce((sum, [serial, bytes]) => (serial <= upTo ? sum + bytes : sum), 0) ?? 0;

/** The bytes that deleting a snapshot would free, given its neighbours. */
export function heldAlone(own: Holding, before: Holding | undefined, after: Holding | undefined): number {
  const since = before?.serial ?? 0;
  return own.overhead + heldBetween(own, since, own.serial) - heldBetween(after, since, own.serial);
}

/** The bytes that snapshots take together. They are given oldest first. */
export const totalSpace = (holdings: readonly Holding[]): number =>
  holdings.reduce((sum, own, at) => sum + heldAlone(own, holdings[at - 1], undefined), 0);

/** The first of some serials in rising order that is not below `born`. */
function firstFrom(serials: readonly number[], born: number): number | undefined {
  let [low, high] = [0, serials.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((serials[middle] as number) < born) low = middle + 1;
    else high = middle;
  }
  return serials[low];
}

/** The next snapshot's pairs. `freed` are the copies that it lets go, each with the serial that made it. */
export function nextHeld(
  earlier: readonly Holding[],
  freed: Iterable<{ born: number; space: number }>,
  fresh: Held,
): Held[] {
  // Only the serials of snapshots that still exist are ever asked about, so the list stays as short as the store.
  const serials = earlier.map(({ serial }) => serial);
  const folded = new Map<number, number>();
  function add(born: number, bytes: number): void {
    const serial = firstFrom(serials, born) ?? born;
    folded.set(serial, (folded.get(serial) ?? 0) + bytes);
  }
  for (const [born, bytes] of earlier.at(-1)?.heldAfter(0) ?? []) add(born, bytes);
  for (const { born, space } of freed) add(born, -space);
  return [...folded, fresh].filter(([, bytes]) => bytes > 0);
}
