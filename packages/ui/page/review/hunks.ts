import { common, createLowlight } from "lowlight";
import {
  type ChangeData,
  computeNewLineNumber,
  computeOldLineNumber,
  type HunkData,
  type HunkTokens,
  markEdits,
  parseDiff,
  tokenize,
} from "react-diff-view";

const lowlight = createLowlight(common);
const grammars = { highlight: (text: string, language: string) => lowlight.highlight(language, text).children };

/** Grammars and word differences can take the square of a line's length. */
const LONGEST_COLOURED = 600;

const HEADER = "diff --git a/f b/f\nindex 1..2 100644\n--- a/f\n+++ b/f\n";

export interface Page {
  hunks: HunkData[];
  tokens: HunkTokens;
}

/** Word differences can cut such a character in two, and halves are not seen to be a hidden one. */
const unlessAstral = (change: ChangeData): ChangeData =>
  /[\u{10000}-\u{10ffff}]/u.test(change.content) ? { ...change, content: "" } : change;

/** The library makes a token for every line above the first, so it is given the lines numbered from one. */
function tokensOf(hunks: HunkData[], name: string): HunkTokens {
  const [old, fresh] = [[] as number[], [] as number[]];
  function renumbered(change: ChangeData): ChangeData {
    const oldLineNumber = change.type === "insert" ? 0 : old.push(computeOldLineNumber(change));
    const newLineNumber = change.type === "delete" ? 0 : fresh.push(computeNewLineNumber(change));
    if (change.type === "normal") return { ...change, oldLineNumber, newLineNumber };
    return { ...change, lineNumber: oldLineNumber + newLineNumber };
  }
  const close = hunks.map((hunk) => ({ ...hunk, changes: hunk.changes.map(renumbered) }));
  const isTame = hunks.every(({ changes }) => changes.every(({ content }) => content.length <= LONGEST_COLOURED));
  const language = name.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  const plain = close.map((hunk) => ({ ...hunk, changes: hunk.changes.map(unlessAstral) }));
  const enhancers = isTame ? [markEdits(plain, { type: "line" })] : [];
  const colours = isTame && lowlight.registered(language) && { highlight: true, refractor: grammars, language };
  const found = tokenize(close, { ...(colours as object), enhancers });
  const tokens: HunkTokens = { old: [], new: [] };
  for (const [at, number] of old.entries()) tokens.old[number - 1] = found.old[at] ?? [];
  for (const [at, number] of fresh.entries()) tokens.new[number - 1] = found.new[at] ?? [];
  return tokens;
}

export function readPage(text: string, name: string, isSplit: boolean): Page {
  const parsed = (options = {}) =>
    parseDiff(HEADER + text, options)[0]?.hunks.filter(({ changes }) => changes.length > 0) ?? [];
  const zipped = parsed({ nearbySequences: "zip" });
  return { hunks: isSplit ? zipped : parsed(), tokens: tokensOf(zipped, name) };
}
