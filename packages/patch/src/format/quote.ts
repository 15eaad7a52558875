import type { BytePath } from "@paddock/sys";

const SPECIAL = /["\\\x00-\x1f\x7f-\xff]/g;
const LETTERS: Record<number, string> = {
  7: "a",
  8: "b",
  9: "t",
  10: "n",
  11: "v",
  12: "f",
  13: "r",
  34: '"',
  92: "\\",
};

/** A path as git writes it: plain, or in quotes with C's escapes. The result is printable ASCII. */
export function quotePath(path: BytePath): string {
  const escaped = path.replace(SPECIAL, (character) => {
    const code = character.charCodeAt(0);
    return `\\${LETTERS[code] ?? code.toString(8).padStart(3, "0")}`;
  });
  return escaped === path ? path : `"${escaped}"`;
}
