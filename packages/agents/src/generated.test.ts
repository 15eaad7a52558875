import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { beforeEach, expect, test, vi } from "vitest";
import { stringify } from "yaml";
import { mutated, unlessRefused } from "../../../test/fixtures/generated.ts";
import { rounds } from "../../../test/fixtures/rounds.ts";
import { askingScript } from "./guard/scripts.ts";
import * as agents from "./index.ts";
import { withOwnRecipes } from "./own-recipes.ts";

let folder: string;
beforeEach(() => {
  folder = fs.mkdtempSync(`${tmpdir()}/agents-`);
  vi.stubEnv("XDG_DATA_HOME", folder);
  return () => fs.rmSync(folder, { recursive: true });
});

/** The same data, with one value at any depth exchanged for any other. */
const withOneChanged = (data) =>
  fc
    .tuple(fc.array(fc.noBias(fc.nat()), { minLength: 1, maxLength: 3 }), fc.jsonValue({ maxDepth: 1 }))
    .map(([steps, value]) => {
      const change = (inner, [step, ...rest]) => {
        const keys = typeof inner === "object" && inner ? Object.keys(inner) : [];
        if (step === undefined || keys.length === 0) return value;
        const key = keys[step % keys.length];
        return Object.assign(structuredClone(inner), { [key]: change(inner[key], rest) });
      };
      return change(data, steps);
    });

test("a damaged recipe gives a message, or an agent that starts and whose files stay in the home", () => {
  const recipes = fc.constantFrom(...Object.values(agents.BUILT_IN).map((recipe) => ({ ...recipe, program: "own" })));
  const texts = fc.oneof(
    recipes.chain(withOneChanged).map((recipe) => JSON.stringify(recipe)),
    mutated(
      recipes.map((recipe) => stringify(recipe)),
      ["../", "/", "&a ", "*a", ": ", "- ", "~"],
    ),
  );
  fc.assert(
    fc.property(texts, (text) => {
      fs.writeFileSync(join(folder, "own.yaml"), text);
      const recipe = unlessRefused(() => withOwnRecipes(agents.BUILT_IN, folder).own);
      if (!recipe) return;
      const agent = agents.toAgent("own", recipe);
      for (const name of [...agents.homeNamesOf(agent), ...agent.extras])
        expect(join("/home", name)).toBe(`/home/${name}`);
      expect(agents.startOf(agent, ["own", "go"], { isYolo: true, instructions: "a", folder }).command).toContain("go");
    }),
  );
});

test.for(["a.json", "a.toml", "a.yaml"])(
  "settings in %s come back as written, and damaged ones give a message",
  (name) => {
    const { settings } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.string(),
        fc.boolean(),
        fc.array(tie("value"), { maxLength: 3 }),
        tie("settings"),
      ),
      settings: fc.dictionary(fc.stringMatching(/^[a-c. ]{1,3}$/), tie("value"), { maxKeys: 4, noNullPrototype: true }),
    }));
    const texts = settings.map((each) => agents.printSettings(name, each));
    fc.assert(
      fc.property(settings, mutated(texts, [..."[]{}\"'#=:&*", "//", "<<: "]), (given, damaged) => {
        expect(agents.settingsIn(name, Buffer.from(agents.printSettings(name, given)))).toEqual(given);
        unlessRefused(() => agents.parseSettings(name, damaged));
      }),
    );
  },
);

test("a damaged record of a profile hides no other profile", () => {
  const [{ path }] = ["a", "b"].map((name) => agents.createProfile(name, "pi"));
  const record = fs.readFileSync(join(path, "profile.json"));
  const texts = fc.oneof(
    mutated(fc.constant(record)),
    withOneChanged(JSON.parse(record)).map((data) => JSON.stringify(data)),
  );
  fc.assert(
    fc.property(texts, (text) => {
      fs.writeFileSync(join(path, "profile.json"), text);
      const problems = [];
      const listed = agents.listProfiles((error) => problems.push(error.problem));
      const words = [...listed.flatMap(({ agent, preset = "" }) => [agent, preset]), ...problems];
      expect([
        listed.length + problems.length,
        listed.at(-1).name,
        words.every((word) => typeof word === "string"),
      ]).toEqual([2, "b", true]);
    }),
  );
});

test("a damaged line of the session log costs no other, and gives nothing that cannot be shown", () => {
  agents.beginSession(folder, { command: ["a"], profile: null, project: "/p", fork: "/p.1" })({ code: 0 }, [
    "a.test:443",
  ]);
  const log = join(folder, "sessions/log.jsonl");
  const line = fs.readFileSync(log, "utf8");
  const [good] = agents.listSessions(folder);
  const texts = fc.oneof(
    mutated(fc.constant(line)),
    withOneChanged(JSON.parse(line)).map((data) => JSON.stringify(data)),
  );
  fc.assert(
    fc.property(texts, (text) => {
      fs.writeFileSync(log, Buffer.concat([Buffer.from(text), Buffer.from(line.replace(good.id, "other"))]));
      const sessions = agents.listSessions(folder);
      expect(sessions).toContainEqual({ ...good, id: "other" });
      for (const each of sessions) {
        expect(`${new Date(each.start).toISOString()} ${agents.outcomeOf(each)}`).toMatch(/Z \w/);
        expect([each.project, ...each.command, ...each.refused].map((word) => word.trim())).toBeDefined();
      }
    }),
    { numRuns: rounds(300) },
  );
});

test("the guard gets any command unchanged, and only a clear yes lets it run", () => {
  const answers = [
    ["", true],
    ['{"decision":"approve"}', true],
    ['{"hookSpecificOutput":{"permissionDecision":"ask"}}', false],
    ['{"decision":"allow","continue":false}', false],
    ['{"decision":"blo', false],
  ];
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(..."a '\"`$;\\\n\0é") }),
      fc.constantFrom(...answers),
      (command, [answer, isYes]) => {
        const script = askingScript(["sh", "-c", 'cat > "$0/heard"; printf %s "$1"', folder, answer]);
        const { status } = spawnSync(process.execPath, ["-e", script], {
          input: JSON.stringify({ tool_input: { command } }),
          env: {},
        });
        expect([status === 0, JSON.parse(fs.readFileSync(join(folder, "heard"))).tool_input]).toEqual([
          isYes,
          { command },
        ]);
      },
    ),
    { numRuns: rounds(8) },
  );
});
