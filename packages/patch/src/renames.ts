import { type BytePath, isLink, lastName } from "@paddock/sys";
import type { Change, Version } from "@paddock/tree";
import { blobId } from "./blob-id.ts";
import { MAX_TEXT_BYTES } from "./lines/text.ts";
import { similarityOf, sketchOf } from "./similarity.ts";

/** A change, or a deletion and an addition seen as one rename. Then `before` is the version at the old path. */
export interface Paired extends Change {
  renamed?: {
    from: BytePath;
    /** In percent. 100 means the same bytes. */
    similarity: number;
  };
}

type Candidate = { path: BytePath; version: Version };
type Match = { gone: Candidate; added: Candidate; similarity: number };

const MIN_SIMILARITY = 50;
// A piece that this many files share, such as a line of a licence, tells them apart no more.
const MAX_SHARERS = 64;
const COMPARED_PER_FILE = 3;

function addTo<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** Pairs files with the same bytes, and those that keep their last name first. */
function* exactMatches(gone: Set<Candidate>, added: Set<Candidate>): Generator<Match> {
  const sizesOf = (files: Set<Candidate>) => new Set([...files].map(({ version }) => version.size));
  const [goneSizes, addedSizes] = [sizesOf(gone), sizesOf(added)];
  const ids = new Map<Candidate, string>();
  for (const file of [...gone, ...added]) {
    if (goneSizes.has(file.version.size) && addedSizes.has(file.version.size)) ids.set(file, blobId(file.version));
  }
  for (const nameOf of [lastName, () => ""]) {
    const waiting = new Map<string, Candidate[]>();
    for (const [file, id] of [...ids].reverse()) if (gone.has(file)) addTo(waiting, id + nameOf(file.path), file);
    for (const [file, id] of ids) {
      const partner = added.has(file) && waiting.get(id + nameOf(file.path))?.pop();
      if (partner) yield { gone: partner, added: file, similarity: 100 };
    }
  }
}

/** Compares each added file with the few deleted ones that its sketch points to, so the time grows with neither's square. */
function similarMatches(gone: Set<Candidate>, added: Set<Candidate>): Match[] {
  if (gone.size === 0 || added.size === 0) return [];
  const clues = ({ path, version }: Candidate) =>
    version.size > MAX_TEXT_BYTES ? [] : [lastName(path), ...sketchOf(version)];
  const byClue = new Map<number | string, Candidate[]>();
  for (const file of gone) for (const clue of clues(file)) addTo(byClue, clue, file);

  const matches: Match[] = [];
  for (const file of added) {
    const votes = new Map<Candidate, number>();
    for (const clue of clues(file)) {
      const sharers = byClue.get(clue) ?? [];
      for (const other of sharers.length > MAX_SHARERS ? [] : sharers) {
        const sizes = [file.version.size, other.version.size];
        if (100 * Math.min(...sizes) < MIN_SIMILARITY * Math.max(...sizes)) continue;
        votes.set(other, (votes.get(other) ?? 0) + 1 / sharers.length);
      }
    }
    for (const [other] of [...votes].sort((a, b) => b[1] - a[1]).slice(0, COMPARED_PER_FILE)) {
      const similarity = similarityOf(other.version, file.version);
      if (similarity >= MIN_SIMILARITY) matches.push({ gone: other, added: file, similarity });
    }
  }
  return matches.sort((a, b) => b.similarity - a.similarity);
}

/** The changes in git's order, with each deleted file joined to the added file that is most like it, if any is. */
export function pairRenames(changes: readonly Change[]): Paired[] {
  const [gone, added] = [new Set<Candidate>(), new Set<Candidate>()];
  for (const { path, before, after } of changes) {
    const version = before && after ? undefined : (before ?? after);
    // Git does not see that a renamed link is gone, and refuses a folder that takes its place.
    if (version && version.size > 0 && !isLink(version)) (before ? gone : added).add({ path, version });
  }
  const paired = new Map<BytePath, Paired>(changes.map((change) => [change.path, change]));
  for (const find of [exactMatches, similarMatches]) {
    for (const match of find(gone, added)) {
      if (!gone.has(match.gone) || !added.has(match.added)) continue;
      gone.delete(match.gone);
      added.delete(match.added);
      paired.delete(match.gone.path);
      const { path, version } = match.added;
      const renamed = { from: match.gone.path, similarity: match.similarity };
      paired.set(path, { path, before: match.gone.version, after: version, renamed });
    }
  }
  return [...paired.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}
