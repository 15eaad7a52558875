import fc from "fast-check";
import { expect, test } from "vitest";
import { pagesOf } from "../../packages/ui/page/review/pages.ts";

/** Each line with its numbers on both sides. */
function numbered(hunks: string): string[] {
  let [old, fresh] = [Number.NaN, Number.NaN];
  return hunks.split("\n").flatMap((line) => {
    if (!line.startsWith("@@")) return `${line[0] === "+" ? "" : old++} ${line[0] === "-" ? "" : fresh++} ${line}`;
    [old, fresh] = line.match(/(?<=[-+])\d+/g).map(Number);
    return [];
  });
}

test("cutting a diff into pages loses no line and moves none", () => {
  const run = fc.tuple(fc.constantFrom(" ", "+", "-"), fc.string(), fc.integer({ min: 1, max: 700 }));
  const hunk = fc
    .tuple(fc.nat(9999), fc.nat(9999), fc.array(run, { minLength: 1, maxLength: 3 }))
    .map(
      ([old, fresh, runs]) =>
        `@@ -${old},1 +${fresh},1 @@${runs.map(([sign, text, n]) => `\n${sign}${text}`.repeat(n)).join("")}`,
    );
  fc.assert(
    fc.property(fc.array(hunk, { minLength: 1, maxLength: 3 }), (hunks) => {
      const pages = pagesOf(`${hunks.join("\n")}\n`).map(numbered);
      expect(pages.flat()).toEqual(numbered(hunks.join("\n")));
      expect(Math.max(...pages.map(({ length }) => length))).toBeLessThanOrEqual(600);
    }),
  );
});
