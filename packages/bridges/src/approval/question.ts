import { printable, t } from "@paddock/cli";
import type { Shown } from "./shown.ts";

export interface Question {
  /** In the host's own words, ending in a question mark. */
  title: string;
  /** What the sandbox supplied. It is shown as a quotation. */
  text?: string;
  /** A yes can hold for the later questions with the same `key`. `what` names them, as in "every paste". */
  scope?: { key: string; what: string };
}

/** "hold" is a yes that also covers the question's scope for a time. */
export type Answer = "yes" | "hold" | "no";

export type { Shown };

const [WIDTH, MOST_LINES, LONGEST_TITLE] = [76, 20, 600];

/** Characters that show as nothing, or pile up on their neighbours. */
const UNSEEN = /\p{C}|(?<=\p{M}{2})\p{M}/gu;

const visible = (text: string): string =>
  printable(text).replace(UNSEEN, (character) => `\\u${character.codePointAt(0)?.toString(16).padStart(4, "0")}`);

/** No character below this takes two columns. */
const FIRST_WIDE = "\u1100";

function rowsOf(line: string, width = WIDTH): string[] {
  const rows = [""];
  let used = 0;
  for (const character of line) {
    const columns = character < FIRST_WIDE ? 1 : 2;
    if (used > 0 && used + columns > width) [rows[rows.length], used] = ["", 0];
    rows[rows.length - 1] += character;
    used += columns;
  }
  return rows;
}

const WORDS = new RegExp(`\\S.{0,${WIDTH - 1}}(?= |$)|\\S{1,${WIDTH}}`, "gu");

const wrapped = (sentence: string): string[] => sentence.match(WORDS) ?? [];

export function oneLine(text: string): string {
  const line = visible(text.slice(0, LONGEST_TITLE));
  return text.length > LONGEST_TITLE ? `${line}…` : line;
}

/** Lines are broken here, so that no window breaks one and leaves its rest looking like the host's words. */
export function quote(text: string): Pick<Shown, "quoted" | "omission"> {
  const head = text.slice(0, WIDTH * MOST_LINES);
  const rows = head ? head.split("\n").flatMap((line) => rowsOf(visible(line))) : [];
  const quoted = rows.slice(0, MOST_LINES);
  if (head === text && rows.length === quoted.length) return { quoted };
  return { quoted, omission: t`That is only the start: the rest is not shown.` };
}

/** The whole question as lines, for a dialog or for a terminal that has so many columns. */
export function linesOf({ who, title, quoted, omission }: Shown, columns = WIDTH + 2): string[] {
  const quotation = quoted.flatMap((line) => rowsOf(line, columns - 2)).map((row) => `│ ${row}`);
  const ending = quoted.length > 0 ? ["", ...quotation, ...wrapped(omission ?? "")] : [];
  return [...wrapped(t`Asked by: ${who}`), "", ...wrapped(title), ...ending];
}
