import { type BytePath, childPath, hasCode, MISSING, removeTree, unless } from "@paddock/sys";
import { CHUNK, type Change, type Packed, PackWriter, sameVersion, type Version } from "@paddock/tree";
import { editsInSource, isWhole, markOf, sourceStatOf } from "./arrival.ts";
import { openBooks } from "./changes.ts";
import type { Fork } from "./fork.ts";
import {
  CANNOT_WRITE,
  HANDED,
  type Kept,
  keptVersion,
  type Ledger,
  newPackName,
  type Offered,
  readLedger,
  take,
  writeLedger,
} from "./ledger.ts";
import { readGeneration } from "./manifest.ts";

/** Where the versions that this process has frozen are kept. */
const frozen = new WeakMap<Version, Packed>();

/** Of the patches that were only looked at, or piped to git at once, this many are remembered. */
const MOST_PASSING = 4;
/** A process that has read the ledger may go on reading a pack for a while. */
const PACK_GRACE_MS = 3_600_000;

const isPassing = (offer: Map<BytePath, Offered>): boolean => offer.values().next().value?.seen === null;

/** Else each look at a large file that keeps changing would cost its size for as long as the fork lasts. */
function removeSparePacks({ packs }: Fork, { taken, offers }: Ledger): void {
  const isOld = (pack: BytePath) => (packs.stat(pack)?.mtime ?? Infinity) < (Date.now() - PACK_GRACE_MS) * 1000;
  const spare = new Set(unless(MISSING, () => packs.list(HANDED))?.map((name) => childPath(HANDED, name)));
  for (const version of taken.values()) spare.delete(version?.pack ?? "");
  for (const offer of offers) for (const { version } of offer.values()) spare.delete(version?.pack ?? "");
  for (const pack of spare) if (isOld(pack)) packs.unlink(pack);
}

export function updateLedger<T>(fork: Fork, update: (ledger: Ledger) => T): T {
  return fork.inTurn(() => {
    const ledger = readLedger(fork, readGeneration(fork.baseFolder));
    removeSparePacks(fork, ledger);
    const result = update(ledger);
    writeLedger(fork, ledger);
    return result;
  });
}

/** Keeps the later side of each change in the base, but for versions that are there already. */
function freeze(fork: Fork, ledger: Ledger, changes: readonly Change[]): Map<BytePath, Kept> {
  let pack: PackWriter | undefined;
  const keep = (path: BytePath, after: Version): Packed => {
    const last = ledger.offers.findLast((offer) => offer.has(path))?.get(path)?.version ?? ledger.taken.get(path);
    if (last?.mode === after.mode && sameVersion(keptVersion(fork, last), after)) return last;
    pack ??= new PackWriter(fork.packs, newPackName());
    const own = after.size > CHUNK ? newPackName() : undefined;
    if (own && after.cloneTo?.(fork.packs, own)) return { mode: after.mode, size: after.size, pack: own, offset: 0 };
    return pack.add(after);
  };
  try {
    try {
      return new Map(changes.map(({ path, after }) => [path, after ? (frozen.get(after) ?? keep(path, after)) : null]));
    } finally {
      pack?.close();
    }
  } catch (error) {
    if (pack) removeTree(fork.packs, pack.name);
    throw error;
  }
}

const samePlace = (a: Kept | undefined, b: Kept): boolean =>
  a === b || (a?.pack === b?.pack && a?.offset === b?.offset && a?.size === b?.size && a !== undefined);

/**
 * Remembers the versions that are about to be handed out, so that the source can later show whether they arrived.
 * `isKept` says that the patch may be applied at any later time. Returns the changes as remembered: whatever a
 * command in the fork does meanwhile, the patch and the ledger agree.
 */
export function offerChanges<One extends Change>(fork: Fork, changes: readonly One[], isKept: boolean): One[] {
  if (changes.length === 0) return [];
  try {
    return updateLedger(fork, (ledger) => {
      const kept = freeze(fork, ledger, changes);
      const sourceStat = sourceStatOf(fork);
      const offer = new Map<BytePath, Offered>();
      for (const [path, version] of kept) offer.set(path, { version, seen: isKept ? markOf(sourceStat(path)) : null });
      const repeats = (earlier: typeof offer) =>
        [...earlier].every(
          ([path, { version, seen }]) => (isKept || seen === null) && samePlace(kept.get(path), version),
        );
      const others = ledger.offers.filter((earlier) => !repeats(earlier));
      const stale = new Set(others.filter(isPassing).slice(0, -MOST_PASSING));
      ledger.offers = [...others.filter((earlier) => !stale.has(earlier)), offer];
      return changes.map((change) => {
        const version = kept.get(change.path) ?? null;
        const after = keptVersion(fork, version);
        if (after && version) frozen.set(after, version);
        return { ...change, after };
      });
    });
  } catch (error) {
    // A full disk must not hold work hostage. Files that arrive unchanged are recognised without the ledger.
    if (hasCode(error, ...CANNOT_WRITE)) return [...changes];
    throw error;
  }
}

/** Notes that these changes were merged into the source, be it with conflict markers. */
export function markTaken(fork: Fork, changes: readonly Change[]): void {
  if (changes.length === 0) return;
  updateLedger(fork, (ledger) => {
    for (const [path, version] of freeze(fork, ledger, changes)) take(ledger, path, version);
  });
}

/** Looks for what was handed out in the source, and returns those of these changes that have not arrived. */
export function notArrived(fork: Fork, changes: readonly Change[]): Change[] {
  return fork.inTurn(() => {
    const books = openBooks(fork);
    return changes.filter(({ path, before, after }) => !isWhole(editsInSource(books, path, before, after)));
  });
}
