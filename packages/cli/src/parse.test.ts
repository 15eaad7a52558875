import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, printable, shellWord, toDuration, toJson } from "./index.ts";

const options = {
  write: { short: "w", value: "PATH", repeats: true, help: "" },
  name: { short: "n", value: "N", help: "" },
  rm: { help: "" },
};
const command = { name: "try", summary: "", usage: [], operands: "file", options };

test("options and operands mix, up to --", () => {
  expect(parse(command, ["a", "-wx", "--write=y", "--rm", "b", "--", "-n"])).toMatchObject({
    options: { write: ["x", "y"], name: undefined, rm: true },
    operands: ["a", "b"],
    rest: ["-n"],
  });
});

test("a wrapped command keeps its arguments, whatever they are", () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.string(), fc.constantFrom("--", "-n", "--help", "-xyz"))), (args) => {
      const call = parse({ ...command, operands: "command" }, ["-n", "1", "program", ...args]);
      expect([call.rest, [...call.given]]).toEqual([["program", ...args], ["name"]]);
    }),
  );
});

test.for([
  [["--constructor"], "--constructor: unknown option"],
  [["-n"], "-n: needs a value"],
  [["-n", "--rm"], "-n: needs a value"],
  [["--rm=no"], "--rm: takes no value"],
  [["-n1", "-n2"], "-n: is given twice"],
])("%s is a wrong call", ([args, message]) => {
  expect(() => parse(command, args)).toThrow(message);
});

test("lengths of time add up, and anything else is refused", () => {
  expect(["30s", " 1H 30m ", "1.5d"].map(toDuration)).toEqual([30_000, 5_400_000, 129_600_000]);
  expect(["", "5", "m", "-1h", "1h30", "5ms"].map(toDuration).filter((value) => value !== undefined)).toEqual([]);
});

test("text stays text on a terminal, in JSON and in a shell", () => {
  const text = fc.string({
    unit: fc.constantFrom("a", "é", " ", "'", "$", "`", "~", "=", "*", "\n", "\x1b", "\x9b", "\u202e"),
  });
  fc.assert(
    fc.property(text, (word) => {
      expect(printable(word) + toJson(word).trim()).not.toMatch(/[\n\x1b\x9b\u202e]/);
      expect(JSON.parse(toJson(word))).toBe(word);
      expect(execFileSync("sh", ["-c", `printf '<%s>' ${shellWord(word)}`], { encoding: "utf8" })).toBe(`<${word}>`);
    }),
  );
});
