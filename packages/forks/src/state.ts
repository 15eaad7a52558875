import type { Fork } from "./fork.ts";
import { isHeld, type Occupant, occupantOf, ownLineage } from "./in-use.ts";
import { describeWork, type Work, workIn } from "./work.ts";

export interface Listed {
  fork: Fork;
  work: Work;
  inUse: boolean;
}

export function stateOf({ work, inUse }: Listed) {
  if (inUse) return "in use";
  if (work.changes.length > 0) return "not applied";
  if (work.commits > 0) return "has commits";
  if (describeWork(work).length > 0) return "has other work";
  return work.differs ? "applied" : "unchanged";
}

/** It closes the fork. */
export async function lookAt(fork: Fork, processes: Occupant[]): Promise<Listed> {
  try {
    const inUse = isHeld(fork) || occupantOf(fork, processes, ownLineage()) !== undefined;
    return { fork, work: await workIn(fork), inUse };
  } finally {
    fork.close();
  }
}
