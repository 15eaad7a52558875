import { toFailure } from "@paddock/cli";
import { type BytePath, DENIED, type Folder, hasCode, isLink } from "@paddock/sys";
import { type Change, gitMode, sameBytes, sameVersion, type Version } from "@paddock/tree";
import { mergeVersions } from "../merge/versions.ts";
import { pairRenames } from "../renames.ts";
import { Journal } from "./journal.ts";
import { type FolderFacts, type Found, Obstacle, Target } from "./target.ts";
import { turnsAt } from "./turns.ts";

export type Outcome =
  /** "marked" is applied, with conflict markers. */
  | { change: Change; result: "applied" | "marked" }
  /** The user's file is as it was. */
  | { change: Change; result: "left"; reason: string };

type Result = "applied" | "marked";

/** Errors that concern one path. Any other, such as a full disk, ends the run. */
const LOCAL_ERRORS = [...DENIED, "EROFS", "EBUSY", "ENAMETOOLONG", "EILSEQ", "EINVAL"];

function collisionOf(ours: Version | undefined, theirs: Version | undefined): Obstacle {
  if (!ours) return new Obstacle("changed in the fork, but you removed it");
  if (!theirs) return new Obstacle("removed in the fork, but you changed it");
  const kind = isLink(ours) || isLink(theirs) ? "a link" : "a binary or very large file";
  return new Obstacle(`changed on both sides, and ${kind} cannot hold conflict markers`);
}

/** Merges the change into `ours`, and puts the result at the change's path, where `place` stands. */
function mergeInto(target: Target, journal: Journal, change: Change, ours: Found, place = ours): Result {
  const { path, before, after } = change;
  const isEdited = ours.version !== undefined && !(before && sameBytes(before, ours.version));
  if (isEdited && after && journal.hasMerged(path, after, ours.version as Version) && place === ours) return "applied";
  // Where ours is the ancestor, saying so spares reading both again.
  const isAncestor = before && ours.version && !isEdited && gitMode(before) === gitMode(ours.version);
  const { version, conflicts } = mergeVersions(isAncestor ? ours.version : before, ours.version, after);
  if (conflicts > 0 && version === ours.version) throw collisionOf(version, after);
  if (version && after && isEdited) journal.noteMerge(path, after, version);
  if (version && (place !== ours || !sameVersion(version, ours.version))) target.put(place, version, ours, isEdited);
  if (ours.version && (!version || place !== ours)) target.remove(ours);
  return conflicts > 0 ? "marked" : "applied";
}

function outcomeOf(change: Change, action: () => Result): Outcome {
  try {
    return { change, result: action() };
  } catch (error) {
    if (error instanceof Obstacle) return { change, result: "left", reason: error.message };
    if (hasCode(error, ...LOCAL_ERRORS)) return { change, result: "left", reason: toFailure(error).problem };
    throw error;
  }
}

/**
 * Merges changes into a folder three ways, and yields the outcome of each once it is on disk.
 * `home` is a private folder in which to keep the journal.
 */
export function* applyChanges(
  changes: readonly Change[],
  root: Folder,
  home: Folder,
  facts: FolderFacts,
): Generator<Outcome> {
  const journal = new Journal(home, root);
  try {
    const target = new Target(root, journal, facts);
    const inTurn = turnsAt(root);
    const attempt = (change: Change, action: () => Result) => inTurn(() => outcomeOf(change, action));
    const apply = (change: Change) =>
      attempt(change, () => {
        const ours = target.look(change.path);
        const isGone = !change.after && ours.version && !target.hasExactName(change.path);
        return isGone ? "applied" : mergeInto(target, journal, change, ours);
      });

    // Deletions come first: they make room for a file where a folder was, and the reverse.
    const refused = new Map<BytePath, Outcome>();
    for (const change of changes.filter(({ after }) => !after)) {
      const outcome = apply(change);
      if (outcome.result === "left") refused.set(change.path, outcome);
      else yield outcome;
    }

    // The user's edits follow a file that was renamed.
    const additionsAndDeletions = changes.filter(({ before, after }) => !before || !after);
    const renames = new Map(
      (refused.size > 0 ? pairRenames(additionsAndDeletions) : []).map((pair) => [pair.path, pair]),
    );
    for (const change of changes.filter(({ after }) => after)) {
      const rename = renames.get(change.path);
      const deletion = rename?.renamed && refused.get(rename.renamed.from)?.change;
      const moved =
        deletion &&
        attempt(change, () => {
          const place = target.look(change.path);
          if (place.stat) throw new Obstacle();
          return mergeInto(target, journal, rename, target.look(deletion.path), place);
        });
      if (!moved || moved.result === "left") {
        yield apply(change);
        continue;
      }
      refused.delete(deletion.path);
      yield* [moved, { change: deletion, result: "applied" }];
    }
    yield* refused.values();
  } finally {
    journal.close();
  }
}
