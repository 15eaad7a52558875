import { tallyEdits } from "@paddock/patch";
import { type BytePath, DENIED, isFile, isFolder, isLink, type Stat, unless } from "@paddock/sys";
import { liveVersion, sameVersion, type Version } from "@paddock/tree";
import type { Fork } from "./fork.ts";
import { keptVersion, type Ledger, take } from "./ledger.ts";
import { isSourceUntouched, type Manifest } from "./manifest.ts";
import { baseVersion } from "./scan.ts";

export interface Books {
  fork: Fork;
  manifest: Manifest;
  ledger: Ledger;
}

type Tally = ReturnType<typeof tallyEdits>;
const NO_EVIDENCE: Tally = { present: 0, absent: 1, colliding: 0 };

export function sourceStat(fork: Fork, path: BytePath): Stat | undefined {
  const stat = unless(DENIED, () => fork.sourceFolder?.stat(path));
  return stat && (isFile(stat) || isLink(stat)) ? stat : undefined;
}

export const markOf = (stat: Stat | undefined): string => (stat ? `${stat.ctime}-${stat.inode}` : "");

/** The version that the source is known to have got: the last one taken, or else the base's. */
export function settledVersion({ fork, manifest, ledger }: Books, path: BytePath): Version | undefined {
  const taken = ledger.taken.get(path);
  return taken ? keptVersion(fork, taken.version) : baseVersion(fork, manifest, path);
}

/** How the edits from one version of a path to another stand in the source. `exact` means that it has just the second. */
export function editsInSource(
  { fork, manifest, ledger }: Books,
  path: BytePath,
  from: Version | undefined,
  to: Version | undefined,
): Tally & { exact?: boolean; unchanged?: boolean } {
  const source = fork.sourceFolder;
  if (!source) return NO_EVIDENCE;
  const [stat, was] = [sourceStat(fork, path), manifest.get(path)];
  if (stat && was && !isFolder(was) && isSourceUntouched(was, stat) && !ledger.taken.has(path)) return NO_EVIDENCE;
  const tally = () => {
    const now = stat && liveVersion(source, path, stat);
    if (sameVersion(now, to))
      return { ...(from && to ? tallyEdits(from, to, to) : { present: 1 }), absent: 0, colliding: 0, exact: true };
    return sameVersion(now, from) ? { ...NO_EVIDENCE, unchanged: true } : tallyEdits(from, now, to);
  };
  return unless(DENIED, tally) ?? NO_EVIDENCE;
}

export const isWhole = ({ present, absent, colliding }: Tally): boolean => present > 0 && absent + colliding === 0;

/**
 * Files of a patch that the source does not hold whole, but that must have arrived and been edited since: `git apply`
 * is all or nothing and rewrites every file, and most of the patch is there. Edits that collide weigh heavily against,
 * since they are what another attempt at the same task leaves.
 */
function inferArrived(
  files: { path: BytePath; rewritten: boolean; isNew: boolean; tally: ReturnType<typeof editsInSource> }[],
): BytePath[] {
  const rewritten = files.filter((file) => file.rewritten);
  const sum = (kind: keyof Tally) => rewritten.reduce((total, { tally }) => total + tally[kind], 0);
  if (!files.every((file) => file.rewritten || file.isNew)) return [];
  if (sum("present") === 0 || sum("present") < sum("absent") + 3 * sum("colliding")) return [];
  return rewritten
    .filter(({ tally }) => !isWhole(tally) && (tally.present + tally.colliding > 0 || tally.unchanged))
    .map(({ path }) => path);
}

/** Moves to `taken` each version that was handed out and that the source's contents now show. True if any did. */
export function settle(books: Books): boolean {
  const { fork, ledger } = books;
  const best = new Map<BytePath, { offer: number; score: number; inferred: boolean }>();
  // Newer offers come later, and so win a tie.
  const consider = (path: BytePath, offer: number, score: number, inferred: boolean) => {
    if (score >= (best.get(path)?.score ?? 0)) best.set(path, { offer, score, inferred });
  };
  for (const [at, offer] of ledger.offers.entries()) {
    const files = Array.from(offer, ([path, { version, seen }]) => ({
      path,
      rewritten: markOf(sourceStat(fork, path)) !== seen,
      isNew: seen === "",
      tally: editsInSource(books, path, settledVersion(books, path), keptVersion(fork, version)),
    }));
    for (const { path, tally } of files) {
      if (tally.exact || isWhole(tally)) consider(path, at, tally.exact ? Infinity : tally.present, false);
    }
    for (const path of inferArrived(files)) consider(path, at, 0, true);
  }
  for (const [path, { offer, inferred }] of best) {
    take(ledger, path, { version: ledger.offers[offer]?.get(path)?.version ?? null, inferred }, offer);
  }
  return best.size > 0;
}
