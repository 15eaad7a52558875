import { relative } from "node:path";
import { t } from "./language.ts";

// Controls, and the marks that reorder or break a line, could forge text or drive the terminal.
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** Text from anywhere, made safe to show on one line of a terminal. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0);
    return { 9: "\\t", 10: "\\n" }[code] ?? `\\${code < 256 ? "x" : "u"}${code.toString(16).padStart(2, "0")}`;
  });

/** A word that sh, bash, zsh and fish all read back unchanged. fish alone gives `\` a meaning in single quotes. */
export const shellWord = (word: string): string =>
  /^[\p{L}\p{N}_@%+:,./-][\p{L}\p{N}_@%+=:,./-]*$/u.test(word) ? word : `'${word.replace(/['\\]/g, "'\\$&'")}'`;

/** Words as a command. Left bare, a first one such as `A=b` would set a variable. */
export const shellLine = (words: readonly string[]): string =>
  words
    .map(shellWord)
    .join(" ")
    .replace(/^\w+\+?=\S*/, "'$&'");

/** An absolute path as the user would type it from here. */
export function nearPath(path: string): string {
  let near: string;
  try {
    near = relative(process.cwd(), path) || ".";
  } catch {
    return path; // The current folder is gone.
  }
  if (near.startsWith("-")) return `./${near}`;
  return near.length <= path.length ? near : path;
}

export const count = (number: number, one: string, many = `${one}s`): string =>
  `${number} ${number === 1 ? one : many}`;

/** `a, b, c and 4 more` */
export const someOf = (names: readonly string[], most = 5): string =>
  names.length > most + 1 ? t`${names.slice(0, most).join(", ")} and ${names.length - most} more` : names.join(", ");

/** Rows as lines, with their cells aligned and printable. */
export function columns(rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  const line = (row: string[]) => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  ");
  return cells.map((row) => `${line(row).trimEnd()}\n`).join("");
}

/** JSON that is also safe on a terminal. */
export const toJson = (value: unknown): string =>
  `${JSON.stringify(value, null, 2).replace(UNPRINTABLE, (character) =>
    character === "\n" ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  )}\n`;
