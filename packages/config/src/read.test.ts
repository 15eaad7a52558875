import fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { mutated, unlessRefused } from "../../../test/fixtures/generated.ts";
import { rounds } from "../../../test/fixtures/rounds.ts";
import {
  commaList,
  flag,
  listOf,
  named,
  nearest,
  oneOf,
  parseYaml,
  section,
  text,
  wholeNumber,
  word,
} from "./index.ts";

const schema = section({
  machines: v.optional(named(word, section({ cpu: wholeNumber(1, 64), kind: v.optional(oneOf(["qemu", "podman"])) }))),
  hosts: v.optional(commaList(word), []),
  notes: v.optional(listOf(text), []),
  quiet: v.optional(flag, false),
  proxy: v.optional(v.union([word, section({ url: word })])),
});
const read = (source) => parseYaml(source, "c.yaml", schema).value;

function complaint(source) {
  try {
    read(source);
  } catch ({ message, nextStep }) {
    return [message, nextStep].filter(Boolean).join(" / ");
  }
}

test("values are taken as people write them", () => {
  expect(
    read("\ufeffhosts: a, b ,\r\nnotes: 3.10\r\nquiet: Yes\r\nmachines:\r\n  m: {cpu: '2', kind: QEMU}\r\n"),
  ).toEqual({
    hosts: ["a", "b"],
    notes: ["3.10"],
    quiet: true,
    machines: { m: { cpu: 2, kind: "qemu" } },
  });
  for (const empty of ["", "# nothing\n", "hosts:\nmachines:\n"]) expect(read(empty)).toEqual(read("{}"));
});

test.each([
  ["\nmachines:\n  m:\n    cpus: 2\n", "c.yaml:4: machines.m.cpus: is not a known key / did you mean cpu?"],
  ["machines:\n  m:\n", "c.yaml:2: machines.m.cpu: is missing"],
  ["machines:\n  m: {cpu: 0}\n", "c.yaml:2: machines.m.cpu: must be a whole number from 1 to 64"],
  ["notes:\n  - a\n  - [b]\n", "c.yaml:3: notes[1]: must be a single value"],
  ["proxy:\n  ulr: x\n", "c.yaml:2: proxy.ulr: is not a known key / did you mean url?"],
  ["quiet: true\nquiet: false\n", "c.yaml:2: a key is given twice"],
  ...["\nhosts: *.a.example\n", "\nhosts: *.a.example, b\n", "hosts:\n  - *\n", "\nhosts: [a, *.b]\n"].map((text) => [
    text,
    'c.yaml:2: a value that begins with * needs quotes, as in "*.example.com"',
  ]),
  ["- a\n", 'c.yaml:1: must be lines of "key: value"'],
  [Buffer.from("quiet: true", "utf16le"), "c.yaml: is not UTF-8 text / save it as UTF-8"],
  ["#".repeat(300_000), "c.yaml: is larger than 256 KiB"],
])("a mistake is shown with its line and key (%#)", (source, expected) => {
  expect(complaint(source)).toBe(expected);
});

test("any text comes back as it was written, and any input gives a value or a failure", () => {
  const printable = fc.string({ unit: "grapheme" });
  fc.assert(fc.property(fc.array(printable), (notes) => void expect(read(stringify({ notes })).notes).toEqual(notes)));
  const pieces = fc.constantFrom(..."hosts|notes|machines|: |\n|  |- |[|]|{|}|&a |*a|<<|!x |'|1|~|? ".split("|"));
  fc.assert(fc.property(fc.array(pieces), (parts) => /^c\.yaml/.test(complaint(parts.join("")) ?? "c.yaml")));
  expect(complaint(`notes: ${"[".repeat(50_000)}`)).toMatch(/^c\.yaml/);
});

test("the nearest word ignores case and dashes, and is none where all are far", () => {
  expect(nearest("Allowed-Agents", ["allowed_agents", "agents"])).toBe("allowed_agents");
  expect(nearest("colour", ["cpu", "ram"])).toBeUndefined();
});

test("within its limits, YAML reads as the parser alone would read it", () => {
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof({ maxDepth: 3 }, fc.constantFrom("x", "*a ", "*b ", "[]"), tie("anchored"), tie("list"), tie("map")),
    anchored: fc.tuple(fc.constantFrom("&a ", "&b "), tie("list")).map((parts) => parts.join("")),
    list: fc.array(tie("node"), { maxLength: 3 }).map((items) => `[${items.join(", ")}]`),
    map: fc
      .array(fc.tuple(fc.constantFrom("k", "l", "m", "<<"), tie("node")), { maxLength: 3 })
      .map((pairs) => `{${pairs.map((pair) => pair.join(": ")).join(", ")}}`),
  }));
  const valid = node.map((text) => `a: &a {k: x}\nb: &b [x]\nc: ${text}\n`);
  fc.assert(
    fc.property(fc.oneof(valid, mutated(valid, [..."[]{}&*:,?|", "---\n", "- "])), (source) => {
      const checked = unlessRefused(() => parseYaml(source, "c.yaml", v.unknown()));
      const plain = () =>
        JSON.stringify(parse(`${source}`.replace(/\r(?!\n)/g, "\n"), { merge: true, logLevel: "error" }));
      if (checked) expect(JSON.stringify(checked.value)).toBe(plain());
      else if (typeof source === "string" && !source.includes("<<")) expect(plain).toThrow();
    }),
    { numRuns: rounds(300) },
  );
});
