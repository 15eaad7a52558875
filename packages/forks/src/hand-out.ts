import { type BytePath, hasCode, removeTree } from "@paddock/sys";
import { type Change, type Packed, PackWriter, sameVersion, type Version } from "@paddock/tree";
import { editsInSource, isWhole, markOf, sourceStatOf } from "./arrival.ts";
import { CANNOT_WRITE, openBooks } from "./changes.ts";
import type { Fork } from "./fork.ts";
import {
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

export function updateLedger<T>(fork: Fork, update: (ledger: Ledger) => T): T {
  return fork.inTurn(() => {
    const ledger = readLedger(fork, readGeneration(fork.baseFolder));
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
 * `isKept` says that the patch may be applied at any later time. Returns the changes as remembered: whatever a command in the fork does meanwhile, the patch and the ledger agree.
 */
export function offerChanges(fork: Fork, changes: readonly Change[], isKept: boolean): Change[] {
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
      ledger.offers = [...ledger.offers.filter((earlier) => !repeats(earlier)), offer];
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
