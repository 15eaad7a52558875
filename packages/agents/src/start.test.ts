import fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import { agentNamed, agentOf, allAgents, BUILT_IN, guardSwitch, startOf } from "./index.ts";
import { recipeSchema } from "./schema.ts";

const start = (command: string[], options = {}) => startOf(agentOf(command), command, { folder: "/f", ...options });
const PROMPT = "--append-system-prompt";

test.for(Object.entries(BUILT_IN))("the recipe for %s passes the schema unchanged", ([, recipe]) => {
  expect(v.parse(recipeSchema, recipe)).toEqual(recipe);
});

test("an agent is known by the name of its program", () => {
  expect([["/opt/bin/forge"], ["sh", "claude"], []].map((command) => agentOf(command)?.name)).toEqual([
    "forgecode",
    undefined,
    undefined,
  ]);
});

test.for([
  ["opencode run go", "opencode run --auto go"],
  ["opencode auth login", "opencode auth login"],
  ["opencode --auto", "opencode --auto"],
  ["gemini --approval-mode=plan", "gemini --approval-mode=plan"],
  ["gemini -- --yolo", "gemini --yolo -- --yolo"],
])("with confirmations off, %s becomes %s", ([given, expected]) => {
  expect(start(given.split(" "), { isYolo: true }).command.join(" ")).toBe(expected);
});

test("the user's words keep their order, and no flag is doubled", () => {
  const words = fc.uniqueArray(fc.constantFrom("run", "exec", "go", "-m", "--no-daemon", "--yolo", "--auto", "--act"));
  fc.assert(
    fc.property(fc.constantFrom(...allAgents()), words, (agent, given) => {
      const { command } = start([agent.program, ...given], { isYolo: true });
      expect(command.filter((word) => given.includes(word))).toEqual(given);
    }),
  );
});

test.for([
  [["go"], [PROMPT, "ours", "go"]],
  [
    [PROMPT, "theirs"],
    [PROMPT, "theirs\n\nours"],
  ],
  [[`${PROMPT}=theirs`], [`${PROMPT}=theirs\n\nours`]],
  [
    ["--", PROMPT, "x"],
    [PROMPT, "ours", "--", PROMPT, "x"],
  ],
])("instructions join the arguments %j", ([given, expected]) => {
  expect(start(["pi", ...given], { instructions: "ours" }).command).toEqual(["pi", ...expected]);
});

test("the user's own --settings are kept, and cannot push the guard out", () => {
  const command = ["claude", '--settings={"model":"m","disableAllHooks":true}'];
  const guard = (given) =>
    guardSwitch(agentNamed("claude"), { guard: ["g"], node: "node", folder: "/f", command: given });
  const [, option, ...rest] = start(command, { switches: [guard(command)] }).command;
  expect(rest).toEqual([]);
  expect(JSON.parse(option.slice("--settings=".length))).toMatchObject({
    model: "m",
    disableAllHooks: false,
    hooks: { PreToolUse: [{}] },
  });
  expect(start(["claude", "--settings", "a.json"]).command).toEqual(["claude", "--settings", "a.json"]);
  expect(() => start(["claude", "--settings", "a.json"], { switches: [guard([])] })).toThrow("names a file");
  expect(() => guard(["claude", "--bare"])).toThrow("would keep the guard");
});

test.for(["--disable hooks", "--disable=hooks", "-c features.hooks=false", "-c hooks.PreToolUse=[]"])(
  "codex %s does not go with a guard",
  (words) => {
    const options = { guard: ["g"], node: "node", folder: "/f", command: ["codex", ...words.split(" ")] };
    expect(() => guardSwitch(agentNamed("codex"), options)).toThrow("would keep the guard");
  },
);
