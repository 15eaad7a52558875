import fc from "fast-check";
import { expect, test } from "vitest";
import { harmlessSettings, harmlessState } from "./harmless-json.ts";

const file = (value: unknown) => Buffer.from(JSON.stringify(value));
const settings = fc.dictionary(fc.constantFrom("model", "hooks", "env", "__proto__"), fc.jsonValue({ maxDepth: 2 }));

test("settings keep the run's harmless keys, and the user's others", () => {
  fc.assert(
    fc.property(settings, settings, (before, after) => {
      const [was, now] = [file(before), file(after)].map((text) => JSON.parse(text));
      const { model, ...rest } = JSON.parse(harmlessSettings(file(before), file(after), [["model"]]));
      const { model: _, ...expected } = was;
      expect([model, rest]).toEqual([now.model, expected]);
    }),
  );
});

test("settings that cannot be parsed go back to what they were", () => {
  const before = file({ model: "a" });
  expect(harmlessSettings(before, Buffer.from('{"hooks": {}, // a comment\n}'), [["model"]])).toBe(before);
});

test("a key that is given twice cannot hide a change from a reader that takes the first", () => {
  const kept = harmlessSettings(file({ hooks: 1 }), Buffer.from('{"hooks": 2, "hooks": 1}'), []);
  expect(kept.toString()).not.toContain("2");
});

test("state that gains only empty lists of servers is left as it is", () => {
  const after = file({ count: 2, projects: { "/p": { mcpServers: {} } } });
  expect(harmlessState(file({ count: 1 }), after, { codeKeys: ["mcpServers"], codeValues: [] })).toBe(after);
});
