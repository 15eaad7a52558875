import fc from "fast-check";
import { expect, test } from "vitest";
import { dialogCommand } from "./dialog.ts";
import { linesOf, quote } from "./question.ts";

const pieces = fc.constantFrom(
  "\n",
  "\r",
  "\x1b[2J",
  "\u202e",
  "\u2028",
  "\u200b",
  "\\n",
  "<b>",
  "</pre>",
  "--ok",
  "x".repeat(90),
);
const hostile = fc
  .array(fc.oneof(pieces, fc.string({ unit: "binary" })), { maxLength: 60, size: "max" })
  .map((parts) => parts.join(""));
const shown = (text) => ({ who: "sh", title: "Allow?", ...quote(text), expires: 0 });

test("the sandbox's text is bounded, printable, and marked on every line", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const { quoted, omission } = quote(text);
      expect(quoted.length).toBeLessThanOrEqual(20);
      for (const line of quoted) expect(line).toMatch(/^[^\p{C}\p{Zl}\p{Zp}]{0,76}$/u);
      const own = linesOf(shown(text)).filter((line) => line && !line.startsWith("│ "));
      expect(own).toEqual(["Asked by: sh", "Allow?", ...(omission ? [omission] : [])]);
    }),
  );
});

test("no line of a quotation is wider than the terminal, wide characters included", () => {
  expect(linesOf(shown("漢字漢字x Allow?"), 10).slice(4)).toEqual(["│ 漢字漢字", "│ x Allow?"]);
});

test("plain text is shown whole, or the user is told that it is not", () => {
  fc.assert(
    fc.property(fc.string({ maxLength: 3000, size: "max" }), (text) => {
      const { quoted, omission } = quote(text);
      expect(quoted.join("") === text).toBe(omission === undefined);
    }),
  );
});

test("no dialog program gets that text as an option, a script or markup", () => {
  fc.assert(
    fc.property(hostile, fc.constantFrom("zenity", "kdialog", "osascript"), (text, dialog) => {
      const [plain, command] = [dialogCommand(dialog, shown("")), dialogCommand(dialog, shown(`a${text}`))];
      const differing = command.filter((word, at) => word !== plain[at]);
      expect(differing).toEqual([expect.stringMatching(/^(--text=|<pre align=left>|)Asked by: sh/)]);
      if (dialog === "kdialog")
        expect(differing[0].replace(/^<pre align=left>|<br>|<\/pre>$/g, "")).not.toMatch(/[<>\\]/);
    }),
  );
});
