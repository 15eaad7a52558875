import { fateOfLines, type Tally, tallyEdits } from "@paddock/patch";
import { type BytePath, DENIED, isFile, isFolder, isLink, type Stat, spellingTest, unless } from "@paddock/sys";
import { liveVersion, sameVersion, type Version } from "@paddock/tree";
import type { Fork } from "./fork.ts";
import { keptVersion, type Ledger, take } from "./ledger.ts";
import { isSourceUntouched, type Manifest } from "./manifest.ts";
import { baseVersion } from "./scan.ts";

export interface Books {
  fork: Fork;
  manifest: Manifest;
  ledger: Ledger;
  sourceStat: SourceStat;
}

/** The source's file or link at a path, if it has one. */
export type SourceStat = (path: BytePath) => Stat | undefined;

export function sourceStatOf({ sourceFolder }: Fork): SourceStat {
  if (!sourceFolder) return () => undefined;
  const isSpelledSo = spellingTest(sourceFolder);
  return (path) =>
    unless(DENIED, () => {
      const stat = sourceFolder.stat(path);
      return stat && (isFile(stat) || isLink(stat)) && isSpelledSo(path) ? stat : undefined;
    });
}

export const markOf = (stat: Stat | undefined): string => (stat ? `${stat.ctime}-${stat.inode}` : "");

/** The version that the source is known to have got: the last one taken, or else the base's. */
export function settledVersion({ fork, manifest, ledger }: Books, path: BytePath): Version | undefined {
  const taken = ledger.taken.get(path);
  return taken === undefined ? baseVersion(fork, manifest, path) : keptVersion(fork, taken);
}

export function sourceVersion({ fork, sourceStat }: Books, path: BytePath): Version | undefined {
  const [source, stat] = [fork.sourceFolder, sourceStat(path)];
  return source && stat && liveVersion(source, path, stat);
}

/** `is` says where the source has just one of the two versions. Their edits are then not counted, but taken as one. */
type Standing = Tally & { is?: "earlier" | "later" };

const NO_EVIDENCE: Standing = { present: 0, absent: 1, colliding: 0 };

/** How the edits from one version of a path to another stand in the source. */
export function editsInSource(books: Books, path: BytePath, from: Version | undefined, to: Version | undefined) {
  const { fork, manifest, ledger } = books;
  const source = fork.sourceFolder;
  if (!source) return NO_EVIDENCE;
  const [stat, was] = [books.sourceStat(path), manifest.get(path)];
  if (stat && was && !isFolder(was) && isSourceUntouched(was, stat) && !ledger.taken.has(path)) return NO_EVIDENCE;
  const standing = (): Standing => {
    const now = stat && liveVersion(source, path, stat);
    if (sameVersion(now, to)) return { present: 1, absent: 0, colliding: 0, is: "later" };
    return sameVersion(now, from) ? { ...NO_EVIDENCE, is: "earlier" } : tallyEdits(from, now, to);
  };
  return unless(DENIED, standing) ?? NO_EVIDENCE;
}

export const isWhole = ({ present, absent, colliding }: Tally): boolean => present > 0 && absent + colliding === 0;

interface Sighted {
  path: BytePath;
  /** Whether the source's file has been replaced since the patch was handed out, and whether there was one. */
  rewritten: boolean;
  isNew: boolean;
  standing: Standing;
  /** A new file, of which the source has nearly every line. That speaks for the patch, though it collides. */
  isRevised: boolean;
}

/**
 * Files of a patch that the source does not hold whole, but that must have arrived and been edited since: `git apply`
 * is all or nothing and rewrites every file, and most of the patch is there. Edits that collide weigh heavily against,
 * since they are what another attempt at the same task leaves.
 */
function inferArrived(files: Sighted[]): BytePath[] {
  const rewritten = files.filter((file) => file.rewritten);
  const sum = (kind: keyof Tally) =>
    rewritten.reduce(
      (total, { standing, isRevised }) => total + (isRevised ? Number(kind === "present") : standing[kind]),
      0,
    );
  if (!files.every((file) => file.rewritten || file.isNew)) return [];
  if (sum("present") === 0 || sum("present") < sum("absent") + 3 * sum("colliding")) return [];
  return rewritten
    .filter(({ standing }) => !isWhole(standing) && (standing.present + standing.colliding > 0 || standing.is))
    .map(({ path }) => path);
}

/** Moves to `taken` each version that was handed out and that the source's contents now show. True if any did. */
export function settle(books: Books): boolean {
  const { fork, ledger } = books;
  const best = new Map<BytePath, { offer: number; score: number }>();
  // Newer offers come later, and so win a tie.
  const consider = (path: BytePath, offer: number, score: number) => {
    if (score >= (best.get(path)?.score ?? 0)) best.set(path, { offer, score });
  };
  for (const [at, offer] of ledger.offers.entries()) {
    const files = Array.from(offer, ([path, { version, seen }]): Sighted => {
      const [from, to] = [settledVersion(books, path), keptVersion(fork, version)];
      const standing = editsInSource(books, path, from, to);
      const rewritten = seen !== null && markOf(books.sourceStat(path)) !== seen;
      const fate = rewritten && !from && standing.colliding > 0 && fateOfLines(from, to, sourceVersion(books, path));
      return { path, rewritten, isNew: seen === "", standing, isRevised: !!fate && fate.kept >= 0.8 * fate.added };
    });
    for (const { path, standing } of files) {
      if (isWhole(standing)) consider(path, at, standing.is ? Infinity : standing.present);
    }
    for (const path of inferArrived(files)) consider(path, at, 0);
  }
  for (const [path, { offer }] of best) take(ledger, path, ledger.offers[offer]?.get(path)?.version ?? null, offer);
  return best.size > 0;
}
