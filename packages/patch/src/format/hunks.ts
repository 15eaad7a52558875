import type { Edit } from "../lines/edits.ts";
import { NEWLINE, sliceLines, startOf, type Text } from "../lines/text.ts";
import { BATCH, type Piece } from "./pieces.ts";

const MAX_HEADING = 80;
const NO_NEWLINE = "\n\\ No newline at end of file\n";

const sizeOf = (text: Text, from: number, to: number): number => startOf(text, to) - startOf(text, from);

/** Lines, each after `sign`. They are few enough to be a string. */
function signed(sign: string, text: Text, from: number, to: number): string {
  if (from === to) return "";
  const lines = text.bytes.toString("latin1", startOf(text, from), startOf(text, to));
  const isEnded = lines.endsWith("\n");
  const inner = isEnded ? lines.slice(0, -1) : lines;
  return sign + (to - from > 1 ? inner.replaceAll("\n", `\n${sign}`) : inner) + (isEnded ? "\n" : NO_NEWLINE);
}

/** The same in bytes, which leaves no garbage for each line. */
function signedBytes(sign: number, text: Text, from: number, to: number): Buffer {
  const { bytes } = text;
  const lines = Buffer.allocUnsafe(sizeOf(text, from, to) + to - from);
  for (let line = from, at = startOf(text, from), length = 0; line < to; line++) {
    lines[length++] = sign;
    for (const end = startOf(text, line + 1); at < end; at++) lines[length++] = bytes[at] as number;
  }
  return lines;
}

/** The same for any number of lines, of any length. */
function* signedInPieces(sign: string, text: Text, from: number, to: number): Generator<Piece> {
  for (let line = from; line < to; ) {
    const first = line++;
    while (line < to && sizeOf(text, first, line + 1) < BATCH) line++;
    if (line > first + 1) yield signedBytes(sign.charCodeAt(0), text, first, line);
    else yield* [sign, sliceLines(text, first, line)];
  }
  if (from < to && to === text.count && text.bytes.at(-1) !== NEWLINE) yield NO_NEWLINE;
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
    let pending = `@@ -${range(from, to)} +${range(freshFrom, freshTo)} @@${heading}\n`;

    for (let at = first, line = from; at <= last + 1; line = editAt(Math.min(at++, last)).to) {
      // An empty edit at the hunk's end brings in its last context.
      const edit = at > last ? { from: to, to, freshFrom: freshTo, freshTo } : editAt(at);
      const runs = [
        [" ", old, line, edit.from],
        ["-", old, edit.from, edit.to],
        ["+", fresh, edit.freshFrom, edit.freshTo],
      ] as const;
      for (const [sign, text, start, end] of runs) {
        if (pending.length + sizeOf(text, start, end) < BATCH) {
          pending += signed(sign, text, start, end);
        } else {
          yield pending;
          yield* signedInPieces(sign, text, start, end);
          pending = "";
        }
      }
    }
    yield pending;
  }
}
