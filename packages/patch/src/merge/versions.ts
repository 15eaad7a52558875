import { isLink } from "@paddock/sys";
import { bytesVersion, gitMode, sameBytes, sameVersion, type Version } from "@paddock/tree";
import { findEdits } from "../lines/edits.ts";
import { readTexts } from "../lines/text.ts";
import { mergeText } from "./merge-text.ts";
import { findRegions, type Standing } from "./regions.ts";

type Maybe = Version | undefined;

export type Tally = Record<Standing, number>;

export interface Merged {
  /** Our own version, the very object, where a collision cannot be marked in the file. */
  version: Maybe;
  conflicts: number;
}

const isRegular = (version: Maybe): version is Version => version !== undefined && !isLink(version);

function standingOf<T>(base: T, ours: T, theirs: T, same: (a: T, b: T) => boolean): Standing {
  return same(ours, theirs) ? "present" : same(ours, base) ? "absent" : "colliding";
}

/** Our permission bits, with their executable bit if they changed it. Whoever may read may then run. */
function mergedMode(base: Maybe, ours: Version, theirs: Version): number {
  if (gitMode(theirs) === gitMode(ours) || (base && gitMode(theirs) === gitMode(base))) return ours.mode;
  return theirs.mode & 0o100 ? ours.mode | 0o100 | ((ours.mode & 0o044) >> 2) : ours.mode & ~0o111;
}

/**
 * Of the edits from `base` to `theirs`: how many `ours` has, lacks, and collides with. Adding, deleting,
 * a change of mode, and a change to a link, a binary or an oversized file are one edit each.
 */
export function tallyEdits(base: Maybe, ours: Maybe, theirs: Maybe): Tally {
  const tally = { present: 0, absent: 0, colliding: 0 };
  if (!isRegular(base) || !isRegular(ours) || !isRegular(theirs)) {
    if (sameVersion(base, theirs)) return tally;
    const standing = standingOf(base, ours, theirs, sameVersion);
    const lacksOnlyMode = standing === "colliding" && isRegular(ours) && isRegular(theirs) && sameBytes(ours, theirs);
    tally[lacksOnlyMode ? "absent" : standing]++;
    return tally;
  }
  if (gitMode(base) !== gitMode(theirs)) tally[gitMode(ours) === gitMode(theirs) ? "present" : "absent"]++;
  if (sameBytes(base, theirs)) return tally;
  const standing = standingOf(base, ours, theirs, sameBytes);
  if (standing !== "colliding") {
    const texts = readTexts(base, theirs);
    tally[standing] += texts ? findEdits(...texts).length : 1;
    return tally;
  }
  const texts = readTexts(base, ours, theirs);
  for (const region of texts ? findRegions(...texts) : [{ standing, edits: 1 }]) tally[region.standing] += region.edits;
  return tally;
}

/** `ours` with the edits from `base` to `theirs` made in it, and conflict markers where they collide with its own. */
export function mergeVersions(base: Maybe, ours: Maybe, theirs: Maybe): Merged {
  if (sameVersion(base, theirs)) return { version: ours, conflicts: 0 };
  if (!isRegular(ours) || !isRegular(theirs)) {
    const standing = standingOf(base, ours, theirs, sameVersion);
    return { version: standing === "absent" ? theirs : ours, conflicts: standing === "colliding" ? 1 : 0 };
  }
  const ancestor = isRegular(base) ? base : undefined;
  const mode = mergedMode(ancestor, ours, theirs);
  const withBytesOf = (version: Version) => ({ mode, size: version.size, chunks: () => version.chunks() });
  if (sameBytes(ours, theirs) || (ancestor && sameBytes(ancestor, theirs))) {
    return { version: mode === ours.mode ? ours : withBytesOf(ours), conflicts: 0 };
  }
  if (ancestor && sameBytes(ancestor, ours)) return { version: withBytesOf(theirs), conflicts: 0 };
  const texts = readTexts(ancestor, ours, theirs);
  if (!texts) return { version: ours, conflicts: 1 };
  const { bytes, conflicts } = mergeText(...texts);
  return { version: bytesVersion(mode, bytes), conflicts };
}
