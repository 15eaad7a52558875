import type { Settings } from "./settings.ts";
import { type Holding, heldAlone, totalSpace } from "./space.ts";

export interface Candidate extends Holding {
  time: number;
  /** Kept whatever the limits say, and not counted against `keep`. */
  pinned: boolean;
}

const ALWAYS_DENSE = 3;

/**
 * The snapshot that history misses least: the one whose neighbours are closest together for their age.
 * Ages count from the newest snapshot, so neither a pause nor a wrong clock empties the store.
 */
function leastMissed(times: readonly number[]): number {
  const newest = times.at(-1) ?? 0;
  let [choice, smallest] = [0, Number.POSITIVE_INFINITY];
  for (let at = 1; at < times.length - ALWAYS_DENSE; at++) {
    const [before = 0, after = 0] = [times[at - 1], times[at + 1]];
    const gap = (after - before) / (newest - before + 1);
    if (gap < smallest) [choice, smallest] = [at, gap];
  }
  return choice;
}

/** Which snapshots to delete. They are given and returned oldest first. The newest always stays. */
export function chooseToDrop<C extends Candidate>(
  all: readonly C[],
  { keep, method, maxSize }: Omit<Settings, "exclude">,
): C[] {
  const counted = all.filter((one) => !one.pinned || one === all.at(-1));
  const dropped = new Set<C>();
  function dropOne(): C {
    const [one] = counted.splice(method === "thin" ? leastMissed(counted.map(({ time }) => time)) : 0, 1) as [C];
    dropped.add(one);
    return one;
  }
  const stays = (one: C) => !dropped.has(one);
  function worth(one: C): number {
    const at = all.indexOf(one);
    return heldAlone(one, all.slice(0, at).findLast(stays), all.slice(at + 1).find(stays));
  }

  while (counted.length > keep) dropOne();
  if (maxSize !== null) {
    let size = totalSpace(all.filter(stays));
    // Where no deletion can meet the limit, one large download must not cost all history for nothing.
    const fixed = totalSpace(all.filter((one) => one.pinned || one === all.at(-1)));
    const limit = fixed > maxSize ? fixed + maxSize : maxSize;
    const forSize: C[] = [];
    while (size > limit && counted.length > 1) {
      forSize.unshift(dropOne());
      size -= worth(forSize[0] as C);
    }
    // One large file may have been the trouble, and then most of those that went before it were none.
    for (const one of forSize) {
      if (size + worth(one) > limit) continue;
      size += worth(one);
      dropped.delete(one);
    }
  }
  return all.filter((one) => dropped.has(one));
}
