/**
 * The space that a snapshot takes. A file is linked only from the snapshot before, so each copy lives in
 * an unbroken run of snapshots. Knowing where the runs begin gives every sum without looking at a file.
 */
export interface Holding {
  /** Greater than that of every earlier snapshot. */
  serial: number;
  /** Pairs in rising order: a serial, and the bytes of the copies made after the pair before and up to that serial. */
  held: [number, number][];
  /** The bytes of its folders and manifest, which it shares with none. */
  overhead: number;
}

export const BLOCK = 4096;

/** What a copy of this file takes on a common disk. */
export const spaceFor = ({ size, blocks }: { size: number; blocks: number }): number =>
  Math.min(Math.ceil(size / BLOCK) * BLOCK, blocks * 512 < size ? blocks * 512 : Number.POSITIVE_INFINITY);

const heldBetween = (holding: Holding | undefined, after: number, upTo: number): number =>
  holding?.held.reduce((sum, [serial, bytes]) => (serial > after && serial <= upTo ? sum + bytes : sum), 0) ?? 0;

/** The bytes that deleting a snapshot would free, given its neighbours. */
export function heldAlone(own: Holding, before: Holding | undefined, after: Holding | undefined): number {
  const since = before?.serial ?? 0;
  return own.overhead + heldBetween(own, since, own.serial) - heldBetween(after, since, own.serial);
}

/** The bytes that snapshots take together. They are given oldest first. */
export const totalSpace = (holdings: readonly Holding[]): number =>
  holdings.reduce((sum, own, at) => sum + heldAlone(own, holdings[at - 1], undefined), 0);

/** The next snapshot's `held`. `freed` are the copies that it lets go, each with the serial that made it. */
export function nextHeld(
  earlier: readonly Holding[],
  freed: Iterable<{ born: number; space: number }>,
  fresh: [number, number],
): Holding["held"] {
  const last = (earlier.at(-1)?.held ?? []).map((pair): [number, number] => [...pair]);
  for (const { born, space } of freed) {
    const pair = last.find(([serial]) => serial >= born);
    if (pair) pair[1] -= space;
  }
  // Only the serials of snapshots that still exist are ever asked about, so the list stays as short as the store.
  const folded = new Map<number, number>();
  for (const [born, bytes] of last) {
    const serial = earlier.find((holding) => holding.serial >= born)?.serial ?? born;
    folded.set(serial, (folded.get(serial) ?? 0) + bytes);
  }
  return [...folded, fresh].filter(([, bytes]) => bytes > 0);
}
