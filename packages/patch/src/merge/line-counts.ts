import type { Version } from "@paddock/tree";
import { readTexts, sliceLines, type Text } from "../lines/text.ts";

/** What has become of an edit's lines in a third version, wherever they now stand. */
export interface LineFate {
  added: number;
  /** Of those added, how many it has. */
  kept: number;
  /** Of those removed, how many it has again. */
  back: number;
}

function countLines(text: Text): Map<string, number> {
  const counts = new Map<string, number>();
  for (let at = 0; at < text.count; at++) {
    const line = sliceLines(text, at, at + 1)
      .toString("latin1")
      .trimEnd();
    counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  return counts;
}

/** For edits that collide, where comparing in order says no more. Undefined unless all three are text. */
export function fateOfLines(
  from: Version | undefined,
  to: Version | undefined,
  now: Version | undefined,
): LineFate | undefined {
  const [before, after, present] = readTexts(from, to, now)?.map(countLines) ?? [];
  if (!before || !after || !present) return undefined;
  const fate = { added: 0, kept: 0, back: 0 };
  for (const line of new Set([...before.keys(), ...after.keys()])) {
    const [was = 0, became = 0, is = 0] = [before.get(line), after.get(line), present.get(line)];
    fate.added += Math.max(became - was, 0);
    fate.kept += Math.max(Math.min(became, is) - was, 0);
    fate.back += Math.max(Math.min(was, is) - became, 0);
  }
  return fate;
}
