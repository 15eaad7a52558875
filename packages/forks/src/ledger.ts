import { type BytePath, uniqueName } from "@paddock/sys";
import { type Packed, packedVersion, readState, type Version, writeState } from "@paddock/tree";
import type { Fork } from "./fork.ts";
import { FORMAT, IN_BASE } from "./layout.ts";

/** Null stands for a deletion. */
export type Kept = Packed | null;

export interface Offered {
  version: Kept;
  /**
   * The ctime and inode of the source's file when the version was handed out; empty where there was none.
   * Null where the patch was not kept, and so cannot be applied later.
   */
  seen: string | null;
}

export interface OfferedCommit {
  /** What it is known by after `git am`. */
  identity: string;
  /** Whether it was seen to arrive. It may have been squashed since. */
  arrived: boolean;
}

/** What has been handed out of a fork, and what of that the source has taken. */
export interface Ledger {
  generation: number;
  taken: Map<BytePath, Kept>;
  /** One for each patch that has not been seen to arrive, oldest first. */
  offers: Map<BytePath, Offered>[];
  /** The commits that were handed out, by id. */
  commits: Map<string, OfferedCommit>;
}

interface Saved {
  generation: number;
  taken: [BytePath, Kept][];
  offers: [BytePath, Offered][][];
  commits: [string, OfferedCommit][];
}

/** A ledger from before the last refresh is void, so that one rename replaces both it and the manifest. */
export function readLedger(fork: Fork, generation: number): Ledger {
  const read = readState<Saved>(fork.baseFolder, IN_BASE.ledger, FORMAT);
  const saved = read?.generation === generation ? read : undefined;
  const offers = saved?.offers.map((offer) => new Map(offer)) ?? [];
  return { generation, taken: new Map(saved?.taken), offers, commits: new Map(saved?.commits) };
}

export function writeLedger(fork: Fork, { generation, taken, offers, commits }: Ledger): void {
  const saved: Saved = {
    generation,
    taken: [...taken],
    offers: offers.filter((offer) => offer.size > 0).map((offer) => [...offer]),
    commits: [...commits],
  };
  writeState(fork.baseFolder, IN_BASE.ledger, FORMAT, saved);
}

export const keptVersion = (fork: Fork, kept: Kept): Version | undefined =>
  kept ? packedVersion(fork.packs, kept) : undefined;

export const newPackName = (): BytePath => `handed/${uniqueName()}`;

/** Notes that the source has a version. What was handed out for that path before it no longer matters. */
export function take(ledger: Ledger, path: BytePath, version: Kept, upToOffer = ledger.offers.length - 1): void {
  ledger.taken.set(path, version);
  for (const offer of ledger.offers.slice(0, upToOffer + 1)) offer.delete(path);
}
