import fc from "fast-check";
import { expect, test } from "vitest";
import { findEdits } from "./edits.ts";
import { MAX_TEXT_LINES, splitLines } from "./text.ts";

const textOf = (lines) => splitLines(Buffer.from(lines.map((line) => `${line}\n`).join("")));
const editsOf = (old, fresh) => findEdits(textOf(old), textOf(fresh));
const sizeOf = (edits) => edits.reduce((sum, edit) => sum + edit.to - edit.from + edit.freshTo - edit.freshFrom, 0);
const randomLines = (seed, length, kinds) => fc.sample(fc.noBias(fc.nat(kinds - 1)), { seed, numRuns: length });

function expectToRebuild(old, fresh) {
  const edits = editsOf(old, fresh);
  let line = 0;
  const rebuilt = edits.flatMap((edit, at) => {
    if (at > 0 && edit.from <= line) throw new Error("no kept line between two edits");
    const part = [...old.slice(line, edit.from), ...fresh.slice(edit.freshFrom, edit.freshTo)];
    line = edit.to;
    return part;
  });
  expect([...rebuilt, ...old.slice(line)].join()).toBe(fresh.join());
  return edits;
}

function shortestScript(old, fresh) {
  let row = new Array(fresh.length + 1).fill(0);
  for (const line of old) {
    const next = [0];
    for (const [at, other] of fresh.entries())
      next.push(line === other ? row[at] + 1 : Math.max(row[at + 1], next[at]));
    row = next;
  }
  return old.length + fresh.length - 2 * row.at(-1);
}

test("the edits between short texts rebuild the new one, and are as few as can be", () => {
  const lines = fc.array(fc.constantFrom("", "a", "b", "}", "a longer line"), { maxLength: 60, size: "max" });
  const property = fc.property(lines, lines, (old, fresh) => {
    expect(sizeOf(expectToRebuild(old, fresh))).toBe(shortestScript(old, fresh));
  });
  fc.assert(property, { numRuns: 1000 });
});

test.for([2, 30, 1000, 100_000])("unrelated long texts of %i kinds of line rebuild", (kinds) => {
  expectToRebuild(randomLines(1, 5000, kinds), randomLines(2, 3000, kinds));
});

test.for([2, 30, 100_000])("many edits among %i kinds of line give a script of about their size", (kinds) => {
  const old = randomLines(1, 40_000, kinds);
  const fresh = old.filter((_, at) => at % 100 !== 0).toSpliced(700, 0, ...randomLines(2, 1000, kinds));
  expect(sizeOf(expectToRebuild(old, fresh))).toBeLessThan(1400 * 1.1);
});

test("an added block ends at a blank line where it can", () => {
  const block = (name) => ["/**", ` * ${name}`, " */", `${name}();`, ""];
  const edits = editsOf([...block("a"), ...block("c")], [...block("a"), ...block("b"), ...block("c")]);
  expect(edits).toEqual([{ from: 5, to: 5, freshFrom: 5, freshTo: 10 }]);
});

test("a file of too many lines is no text", () => {
  expect(splitLines(Buffer.alloc(MAX_TEXT_LINES, "\n")).count).toBe(MAX_TEXT_LINES);
  expect(splitLines(Buffer.alloc(MAX_TEXT_LINES + 1, "\n"))).toBeUndefined();
});
