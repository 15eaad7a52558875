import { Failure, t } from "@paddock/cli";
import { type BytePath, DENIED, readFile, replaceFile, uniqueName, unless } from "@paddock/sys";
import { checksum, type Packed, packedVersion, parseState, type Version } from "@paddock/tree";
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
  /** See `restingFiles`. */
  resting: Map<BytePath, string>;
}

interface Saved {
  generation: number;
  taken: [BytePath, Kept][];
  offers: [BytePath, Offered][][];
  commits: [string, OfferedCommit][];
  resting?: [BytePath, string][];
}

export const CANNOT_WRITE = [...DENIED, "EROFS", "ENOSPC", "EDQUOT"];

const HEAD = /^\{"format":1,"sum":(-?\d+),/;

/** A ledger of 0.2.0 has no sum. */
function isIntact(file: Buffer): boolean {
  const [head, sum] = HEAD.exec(file.toString("latin1", 0, 40)) ?? [];
  return head ? Number(sum) === checksum(file.subarray(head.length)) : file.includes('{\n  "format": 1,\n');
}

function parseLedger(fork: Fork, file: Buffer): Ledger {
  try {
    const saved = parseState<Saved>(fork.baseFolder, IN_BASE.ledger, FORMAT, file.toString());
    const [taken, commits, resting] = [new Map(saved.taken), new Map(saved.commits), new Map(saved.resting)];
    const offers = saved.offers.map((offer) => new Map(offer));
    if (isIntact(file)) return { generation: saved.generation, taken, offers, commits, resting };
  } catch (error) {
    // One of another format has a next step of its own.
    if (error instanceof Failure && error.nextStep) throw error;
  }
  const step = t`remove it; changes that the source holds are recognised without it`;
  throw new Failure(fork.baseFolder.nameOf(IN_BASE.ledger), t`is damaged`, step);
}

/** A ledger from before the last refresh is void, so that one rename replaces both it and the manifest. */
export function readLedger(fork: Fork, generation: number): Ledger {
  const file = readFile(fork.baseFolder, IN_BASE.ledger);
  const ledger = file && parseLedger(fork, file);
  if (ledger?.generation === generation) return ledger;
  return { generation, taken: new Map(), offers: [], commits: new Map(), resting: new Map() };
}

export function writeLedger(fork: Fork, { generation, taken, offers, commits, resting }: Ledger): void {
  const saved: Saved = {
    generation,
    taken: [...taken],
    offers: offers.filter((offer) => offer.size > 0).map((offer) => [...offer]),
    commits: [...commits],
    resting: [...resting],
  };
  const body = Buffer.from(`${JSON.stringify(saved).slice(1)}\n`);
  const head = Buffer.from(`{"format":${FORMAT},"sum":${checksum(body)},`);
  const file = Buffer.concat([head, body]);
  // On ext4, replacing a file waits for the disk.
  if (!readFile(fork.baseFolder, IN_BASE.ledger)?.equals(file))
    replaceFile(fork.baseFolder, IN_BASE.ledger, file, 0o600);
}

/** For what is found again next time if it cannot be saved now. */
export const saveIfPossible = (fork: Fork, ledger: Ledger) => unless(CANNOT_WRITE, () => writeLedger(fork, ledger));

export const keptVersion = (fork: Fork, kept: Kept): Version | undefined =>
  kept ? packedVersion(fork.packs, kept) : undefined;

/** The folder of the packs that hold what was handed out. */
export const HANDED = "handed";

export const newPackName = (): BytePath => `${HANDED}/${uniqueName()}`;

/** Notes that the source has a version. What was handed out for that path before it no longer matters. */
export function take(ledger: Ledger, path: BytePath, version: Kept, upToOffer = ledger.offers.length - 1): void {
  ledger.taken.set(path, version);
  ledger.resting.delete(path);
  for (const offer of ledger.offers.slice(0, upToOffer + 1)) offer.delete(path);
}
