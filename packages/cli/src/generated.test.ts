import fc from "fast-check";
import { expect, test } from "vitest";
import { mutated, unlessRefused } from "../../../test/fixtures/generated.ts";
import { rounds } from "../../../test/fixtures/rounds.ts";
import { parse, toDuration } from "./index.ts";

const MANY = { numRuns: rounds(500) };
const options = { write: { short: "w", value: "PATH", repeats: true, help: "" }, force: { short: "f", help: "" } };
const command = { name: "try", summary: "", usage: [], operands: "file", options };

const value = fc.string({ unit: "grapheme", minLength: 1 });
const plain = value.filter((text) => !text.startsWith("-"));
const part = fc.oneof(
  value.chain((write) => fc.constantFrom([`--write=${write}`], [`-w${write}`]).map((args) => ({ args, write }))),
  plain.chain((write) => fc.constantFrom("-w", "--write", "-fw").map((name) => ({ args: [name, write], write }))),
  plain.map((operand) => ({ args: [operand], operand })),
);

test("options read back in every form, and damaged ones give a message or stay what they were", () => {
  fc.assert(
    fc.property(fc.array(part), fc.array(fc.string()), (parts, rest) => {
      const call = parse(command, [...parts.flatMap(({ args }) => args), "--", ...rest]);
      const [write, operands] = ["write", "operand"].map((key) => parts.flatMap((each) => each[key] ?? []));
      expect(call).toMatchObject({ options: { write }, operands, rest });
    }),
    MANY,
  );
  const line = fc.array(part).map((parts) => parts.flatMap(({ args }) => args).join("\0"));
  fc.assert(
    fc.property(mutated(line, ["-", "--", "=", "__proto__", "f"]), (bytes) => {
      const args = `${bytes}`.split("\0");
      const call = unlessRefused(() => parse({ ...command, operands: "command" }, args));
      const rest = call?.rest ?? [];
      expect(args.slice(args.length - rest.length)).toEqual(rest);
      for (const write of call?.options.write ?? []) expect(args.some((word) => word.endsWith(write))).toBe(true);
    }),
    MANY,
  );
});

test("a length of time is the sum of its parts, and a damaged one is that or none", () => {
  const SECONDS = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
  const texts = fc
    .array(fc.tuple(fc.nat(999), fc.constantFrom(..."smhdwHM"), fc.constantFrom("", " ")), { minLength: 1 })
    .map((parts) => parts.flat().join(""));
  fc.assert(
    fc.property(fc.oneof(texts, mutated(texts, [".", "-", "e"]).map(String)), (text) => {
      const clean = text.trim().toLowerCase();
      const parts = clean.split(/(?<=[a-z]) */).map((each) => /^(\d+|\d+\.\d+) *([smhdw])$/.exec(each));
      const sum = parts.reduce((all, each) => all + Number(each?.[1]) * (SECONDS[each?.[2]] * 1000), 0);
      expect(toDuration(text)).toBe(Number.isFinite(sum) ? sum : undefined);
    }),
    MANY,
  );
});
