import type { Edit } from "../lines/edits.ts";
import { NEWLINE, sliceLines, startOf, type Text } from "../lines/text.ts";
import { BATCH, type Piece } from "./pieces.ts";

const MAX_HEADING = 80;

/** Lines, each after `sign`. */
function* signedLines(sign: string, text: Text, from: number, to: number): Generator<Piece> {
  for (let line = from; line < to; ) {
    const first = line++;
    while (line < to && startOf(text, line + 1) - startOf(text, first) < BATCH) line++;
    if (line === first + 1) {
      yield sign;
      yield sliceLines(text, first, line);
    } else {
      const lines = text.bytes.toString("latin1", startOf(text, first), startOf(text, line) - 1);
      yield sign +
        lines.replaceAll("\n", `\n${sign}`) +
        String.fromCharCode(text.bytes[startOf(text, line) - 1] as number);
    }
  }
  if (from < to && to === text.count && text.bytes.at(-1) !== NEWLINE) yield "\n\\ No newline at end of file\n";
}

const startsName = (byte: number): boolean => ((byte | 32) >= 97 && (byte | 32) <= 122) || byte === 95 || byte === 36;

/** Git's guess at the enclosing function: the last line of those given that starts with a letter, `_` or `$`. */
function headingIn(text: Text, from: number, to: number): string | undefined {
  for (let line = to - 1; line >= from; line--) {
    const start = startOf(text, line);
    if (!startsName(text.bytes[start] as number)) continue;
    let end = Math.min(startOf(text, line + 1), start + MAX_HEADING);
    // The cut falls between UTF-8 characters.
    while (end > start + MAX_HEADING - 3 && ((text.bytes[end] ?? 0) & 0xc0) === 0x80) end--;
    return ` ${text.bytes.toString("latin1", start, end).replace(/[ \t\r\n]+$/, "")}`;
  }
  return undefined;
}

const range = (from: number, to: number): string =>
  to - from === 1 ? `${to}` : `${from === to ? from : from + 1},${to - from}`;

/** The edits as hunks of a unified diff, with `context` lines around each. */
export function* hunks(old: Text, fresh: Text, edits: readonly Edit[], context: number): Generator<Piece> {
  const editAt = (at: number) => edits[at] as Edit;
  let [heading, searched] = ["", 0];
  for (let first = 0, last = 0; first < edits.length; first = ++last) {
    while (last + 1 < edits.length && editAt(last + 1).from - editAt(last).to <= 2 * context) last++;
    const from = Math.max(editAt(first).from - context, 0);
    const to = Math.min(editAt(last).to + context, old.count);
    const freshFrom = from + editAt(first).freshFrom - editAt(first).from;
    const freshTo = to + editAt(last).freshTo - editAt(last).to;
    heading = headingIn(old, searched, from) ?? heading;
    searched = from;
    yield `@@ -${range(from, to)} +${range(freshFrom, freshTo)} @@${heading}\n`;

    let line = from;
    for (let at = first; at <= last; at++) {
      const edit = editAt(at);
      yield* signedLines(" ", old, line, edit.from);
      yield* signedLines("-", old, edit.from, edit.to);
      yield* signedLines("+", fresh, edit.freshFrom, edit.freshTo);
      line = edit.to;
    }
    yield* signedLines(" ", old, line, to);
  }
}
