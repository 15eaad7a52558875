import { bytesVersion, wholeBytes } from "@paddock/tree";
import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeVersions, tallyEdits } from "./versions.ts";

const file = (text, mode = 0o644) => bytesVersion(0o100000 | mode, Buffer.from(text));
const link = (target) => bytesVersion(0o120777, Buffer.from(target));
const lines = (letters) => file([...letters].map((letter) => `${letter}\n`).join(""));
const tally = (...versions) => Object.values(tallyEdits(...versions));

function merged(...versions) {
  const { version, conflicts } = mergeVersions(...versions);
  return [version && wholeBytes(version).toString(), conflicts];
}

test("each edit of theirs is present, absent or colliding", () => {
  const versions = [lines("a-b-c-d"), lines("A-b-x-y"), lines("A-B-C-d")];
  expect(tallyEdits(...versions)).toEqual({ present: 1, absent: 1, colliding: 1 });
  expect(merged(...versions)).toEqual(["A\n-\nB\n-\n<<<<<<< source\nx\n=======\nC\n>>>>>>> fork\n-\ny\n", 1]);
});

test("adding, deleting, a mode, a link and a binary file are one edit each", () => {
  expect(tally(undefined, undefined, lines("abc"))).toEqual([0, 1, 0]);
  expect(tally(undefined, lines("abc"), lines("abc"))).toEqual([1, 0, 0]);
  expect(tally(undefined, lines("abd"), lines("abc"))).toEqual([0, 0, 1]);
  expect(tally(lines("a"), undefined, undefined)).toEqual([1, 0, 0]);
  expect(tally(lines("a"), lines("b"), undefined)).toEqual([0, 0, 1]);
  expect(tally(file("a"), file("b"), file("b", 0o755))).toEqual([1, 1, 0]);
  expect(tally(link("a"), link("a"), link("b"))).toEqual([0, 1, 0]);
  expect(tally(link("a"), file("b"), link("b"))).toEqual([0, 0, 1]);
  expect(tally(file("\0a\n-\nb\n"), file("\0A\n-\nb\n"), file("\0a\n-\nB\n"))).toEqual([0, 0, 1]);
  expect(tally(lines("a"), lines("b"), lines("a"))).toEqual([0, 0, 0]);
});

test("a collision that cannot be marked leaves our very version", () => {
  for (const [base, ours, theirs] of [
    [file("\0a"), file("\0b"), file("\0c", 0o755)],
    [link("a"), link("b"), link("c")],
    [file("a"), file("b"), undefined],
    [file("a"), undefined, file("b")],
    [file("a"), file("b"), link("c")],
  ]) {
    expect(mergeVersions(base, ours, theirs).conflicts).toBe(1);
    expect(mergeVersions(base, ours, theirs).version).toBe(ours);
  }
});

test("markers stand on lines of their own, with the file's line ends, around only what differs", () => {
  expect(merged(undefined, file("a\r\nb"), file("a\r\nc"))).toEqual([
    "a\r\n<<<<<<< source\r\nb\r\n=======\r\nc\r\n>>>>>>> fork\r\n",
    1,
  ]);
});

test("our permission bits stay, but for an executable bit that they changed", () => {
  const modeOf = (...modes) => mergeVersions(...modes.map((mode, at) => file(at === 2 ? "b" : "a", mode))).version.mode;
  expect(modeOf(0o644, 0o600, 0o4666)).toBe(0o100600);
  expect(modeOf(0o644, 0o640, 0o777)).toBe(0o100750);
  expect(modeOf(0o755, 0o750, 0o644)).toBe(0o100640);
  expect(modeOf(0o644, 0o700, 0o644)).toBe(0o100700);
});

test("edits of different lines all arrive, and are then all present", () => {
  const step = fc.record({ by: fc.constantFrom("ours", "theirs", "both", "none"), lines: fc.nat(3) });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
      const after = (...authors) => {
        const part = ({ by, lines }, at) => (authors.includes(by) ? `new ${at}\n`.repeat(lines) : `old ${at}\n`);
        return steps.map((step, at) => `${part(step, at)}kept ${at}\n`).join("");
      };
      const [base, ours, theirs] = [after(), after("ours", "both"), after("theirs", "both")].map((text) => file(text));
      const count = (author) => steps.filter(({ by }) => by === author).length;
      const all = after("ours", "theirs", "both");
      expect(merged(base, ours, theirs)).toEqual([all, 0]);
      expect(tally(base, ours, theirs)).toEqual([count("both"), count("theirs"), 0]);
      expect(tally(base, file(all), theirs)).toEqual([count("both") + count("theirs"), 0, 0]);
    }),
  );
});

test("an edit that ours has is present, though our own edits make the base match elsewhere", () => {
  expect(tally(lines("abXYZcdefg"), lines("abQcdXYZg"), lines("abQcdefg"))).toEqual([1, 0, 0]);
});
