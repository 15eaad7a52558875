import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { withMount, withoutMount } from "./splice.ts";

const remark = fc.constantFrom("", "", "\n", "# note\n", "      # deep - note\n");
const item = fc.constantFrom(
  "- source: /a\n",
  "- {source: /b} # inline\n",
  "- # a - b\n  source: /c\n  vm:\n",
  "-\n  source: >-\n        /d\n",
  "- source: /e\n  guest_local:\n    - x\n    - y\n",
  "- source: /f\n  allowed_agents: [a,\n    b]\n",
);
const block = fc
  .tuple(fc.constantFrom("", "  ", "    "), fc.array(fc.tuple(remark, item), { maxLength: 3 }))
  .map(
    ([indent, items]) =>
      `mounts: # all\n${items.map(([note, one]) => note + one.replace(/^(?=.)/gm, indent)).join("")}`,
  );
const mounts = fc.oneof(
  block,
  block,
  fc.constantFrom("", "mounts: [] # none\n", "mounts: null\n", "mounts: [{source: /a}]\n", "mounts:\n  source: /a\n"),
);
const file = fc
  .tuple(
    fc.constantFrom("", "\ufeff", "---\n"),
    remark,
    mounts,
    remark,
    fc.constantFrom("", "agents:\n  a:\n", "...\n"),
  )
  .map(([start, ...rest]) => `${start}vms:\n  box:\n${rest.join("")}`)
  .chain((text) => fc.constantFrom(text, text.trimEnd(), text.replaceAll("\n", "\r\n")));
const entry = fc.record({ source: fc.string({ unit: "grapheme", minLength: 1 }) }, { noNullPrototype: true });

const listOf = (text: string) => [parse(text).mounts ?? []].flat();
const notesOf = (text: string) => text.match(/# (note|deep - note|all|none)/g)?.sort();

test("adding a mount changes nothing else, and keeps comments and line ends", () => {
  fc.assert(
    fc.property(file, entry, (text, added) => {
      const edited = withMount(text, added);
      expect(parse(edited)).toEqual({ ...parse(text), mounts: [...listOf(text), added] });
      expect(notesOf(edited)).toEqual(notesOf(text));
      expect(/(?<!\r)\n/.test(edited)).toBe(!text.includes("\r"));
    }),
    { numRuns: 500 },
  );
});

test("removing a mount leaves the others, and the comments between them", () => {
  fc.assert(
    fc.property(file, fc.nat(), (text, number) => {
      const all = listOf(text);
      fc.pre(all.length > 0);
      const edited = withoutMount(text, number % all.length);
      expect(listOf(edited)).toEqual(all.toSpliced(number % all.length, 1));
      if (text.includes("# all")) expect(notesOf(edited)).toEqual(notesOf(text));
    }),
    { numRuns: 500 },
  );
});
