import { sameBytes } from "@paddock/tree";
import { changesType } from "./format/patch.ts";
import { findEdits } from "./lines/edits.ts";
import { readTexts } from "./lines/text.ts";
import type { Paired } from "./renames.ts";

export type Kind = "added" | "deleted" | "modified" | "renamed" | "type-changed";

export function kindOf(change: Paired): Kind {
  if (!change.before) return "added";
  if (!change.after) return "deleted";
  return change.renamed ? "renamed" : changesType(change) ? "type-changed" : "modified";
}

export interface LineCounts {
  added: number;
  removed: number;
}

/** Undefined for a change to binary contents. */
export function countLines({ before, after }: Paired): LineCounts | undefined {
  const counts = { added: 0, removed: 0 };
  if (before && after && sameBytes(before, after)) return counts;
  const texts = readTexts(before, after);
  if (!texts) return undefined;
  for (const { from, to, freshFrom, freshTo } of findEdits(...texts)) {
    counts.added += freshTo - freshFrom;
    counts.removed += to - from;
  }
  return counts;
}
