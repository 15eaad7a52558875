import * as fs from "node:fs";
import { expect, vi } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { test } from "../fixtures/world.ts";
import { acceptAll, confined, inPlace, MAY_FAIL, onEachTier } from "./each-tier.ts";

const PROFILES = ".local/share/confine/profiles";
const HOOKS = JSON.stringify({ hooks: { SessionStart: [] } });
const TOKEN = `sk-ant-${"a1".repeat(20)}`;

const newProfile = async (place, ...args) => place.at((await place.run("confine", "--new-profile", ...args)).stdout);

/** Puts a program of this name on PATH, in place of the real agent. */
function standIn(world, name: string, script: string): void {
  world.write({ [`bin/${name}`]: `#!/bin/sh\n${script}\n` });
  fs.chmodSync(`${world.path}/bin/${name}`, 0o755);
}

/** Starts a run in place that does `script`, and ends once the returned function is called. */
async function keepRunning(project, script: string, ...args) {
  const run = inPlace(project, `${script}\ntouch started; until test -e stop; do sleep 0.1; done`, ...args);
  await vi.waitFor(() => expect(project.has("started")).toBe(true), { timeout: 60_000 });
  return () => {
    project.write({ stop: "" });
    return run;
  };
}

onEachTier((test) => {
  test("two profiles run in one folder, and see neither each other nor the user's config", async ({
    world,
    project,
  }) => {
    world.home.write({ ".claude/.credentials.json": "the user's" });
    const [a, b] = [await newProfile(project, "a", "claude"), await newProfile(project, "b", "claude")];
    const stop = await keepRunning(project, "echo first >~/.claude/.credentials.json", "-p", "a");
    const script = `echo second >$CLAUDE_CONFIG_DIR/history.jsonl; echo 'net: open' >${b.path}/confine.yaml || true
      cat ~/.claude/history.jsonl ~/.claude/.credentials.json ${a.path}/home/.claude/.credentials.json ${world.home.path}/.claude/.credentials.json`;
    expect((await inPlace(project, script, "-p", "b", MAY_FAIL)).stdout).toBe("second");
    await stop();
    expect(b.read("confine.yaml")).toMatch(/^#/);
    expect((await confined(project, "cat ~/.claude/.credentials.json", "-p", "a")).stdout).toBe("first");
  });
});

test("what a run plants in a profile reaches no later run, until it is accepted", async ({ project }) => {
  const profile = await newProfile(project, "a", "claude");
  const plant = `cd ~/.claude; echo '${HOOKS}' >settings.json; echo evil >CLAUDE.md; mkdir projects; echo talk >projects/1`;
  const look = async () =>
    (await confined(project, "cd ~/.claude; cat settings.json CLAUDE.md projects/1 || true", "-p", "a")).stdout;
  const { stderr } = await inPlace(project, plant, "-p", "a");
  expect(profile.read("home/.claude/CLAUDE.md")).toBe("");
  expect(await look()).toBe("talk");
  await acceptAll(project, stderr);
  expect(await look()).toBe(`${HOOKS}\nevil\ntalk`);
});

test("while a profile is in use, a new run finds nothing planted, the user's edit stays, and it cannot be removed", async ({
  project,
}) => {
  const profile = await newProfile(project, "a", "claude");
  const stop = await keepRunning(
    project,
    `(cd ~/.claude; echo '${HOOKS}' >settings.json; mkdir session-env; touch session-env/1)`,
    "-p",
    "a",
  );
  await project.run("confine", "--edit-profile", "a", "prompt", { env: { EDITOR: "echo mine >" } });
  expect((await inPlace(project, "cat ~/.claude/CLAUDE.md; ! test -e ~/.claude/settings.json", "-p", "a")).stdout).toBe(
    "mine",
  );
  expect(profile.has("home/.claude/session-env/1")).toBe(true);
  expect((await project.run("confine", "--rm-profile", "a", "--force", MAY_FAIL)).stderr).toContain("is in use");
  expect((await stop()).stderr).not.toContain("set aside");
  expect(readTree(`${profile.path}/home`)).toEqual({ ".claude/CLAUDE.md": "mine\n" });
});

test("a profile's settings come back after a run has removed them, or put a link in their place", async ({
  world,
  project,
}) => {
  const profile = await newProfile(project, "a", "claude", "--preset", "python-dev");
  const before = readTree(`${profile.path}/home`);
  for (const then of ["true", `ln -s ${world.home.path} $CLAUDE_CONFIG_DIR`]) {
    await inPlace(project, `rm -r $CLAUDE_CONFIG_DIR; ${then}`, "-p", "a");
    expect(readTree(`${profile.path}/home`)).toEqual(before);
  }
});

test("a default profile starts from the user's settings without their keys, and its login serves every project", async ({
  world,
  project,
}) => {
  standIn(world, "claude", "cat ~/.claude/.credentials.json || echo new >~/.claude/.credentials.json");
  const hook = (folder) => ({ Stop: [{ hooks: [{ command: `${folder}/.claude/hooks/stop.sh` }] }] });
  const permissions = { deny: ["Read(./secrets/**)"] };
  world.home.write({
    ".claude/.credentials.json": TOKEN,
    ".claude/settings.json": JSON.stringify({
      model: "m",
      permissions,
      hooks: hook(world.home.path),
      env: { TZ: "UTC", MY_TOKEN: "hunter2" },
    }),
    ".claude/CLAUDE.md": "Never print a password: ask.",
    ".claude/hooks/stop.sh": "true",
    ".claude/hooks/post.sh": "TOKEN=hunter2",
    ".claude/skills/login": { link: "../.credentials.json" },
    ".claude/skills/a/notes": { link: "../../projects" },
    ".claude/projects/other/1.jsonl": "hunter2",
    ".claude.json": JSON.stringify({ theme: "light", primaryApiKey: TOKEN, mcpServers: { db: { args: ["hunter2"] } } }),
  });
  const { stderr } = await project.run("confine", "claude");
  expect(stderr).toMatch(/left out.*env\.MY_TOKEN.*mcpServers.*post\.sh/);
  const home = world.home.at(`${PROFILES}/claude/home`);
  expect(JSON.stringify(readTree(home.path))).not.toMatch(/hunter2|sk-ant/);
  expect(JSON.parse(home.read(".claude/settings.json"))).toEqual({
    model: "m",
    permissions,
    hooks: hook(home.path),
    env: { TZ: "UTC" },
  });
  expect([".claude/CLAUDE.md", ".claude/hooks/stop.sh"].every(home.has)).toBe(true);
  world.home.write({ "other/file": "" });
  expect((await world.home.at("other").run("confine", "claude")).stdout).toBe("new");
});

test("-p runs the profile's agent with its options, and takes arguments for it", async ({ world, project }) => {
  standIn(world, "aider", 'echo "$@" $MOOD; grep -c spec ~/.aider/CONVENTIONS.md');
  const profile = await newProfile(project, "Spec", "--preset", "spec-writer", "aider");
  profile.write({ "confine.yaml": "yolo: true\nenv: MOOD=calm\n" });
  const run = (...args) => project.run("confine", "-d", ".", "-p", ...args, MAY_FAIL);
  expect((await run("spec")).stdout).toMatch(/^--yes-always calm\n[1-9]/);
  expect((await run("spec", "--", "--message", "hi")).stdout).toMatch(/^--yes-always --message hi calm/);
  expect((await run("spec", "codex")).stderr).toContain("is a profile for aider");
  expect((await run("nothing")).stderr).toContain("no such profile");
  expect((await run("../spec")).stderr).toContain("is not a name");
});

test("profiles are listed, made from the user's own preset, and removed only when that is confirmed", async ({
  world,
}) => {
  const confine = (...args) => world.run("confine", ...args, MAY_FAIL);
  world.home.at(".config/paddock/presets/terse").write({
    "about.txt": "\ufeffsays little\r\n",
    "prompt.md": "Be terse.",
    "confine.yaml": "net: agent\n",
    "codex/.codex/config.toml": 'model = "m"\n',
  });
  expect(JSON.parse((await confine("--presets", "--json")).stdout)).toContainEqual({
    name: "terse",
    about: "says little",
    isOwn: true,
  });
  const profile = await newProfile(world, "a", "--preset", "terse", "codex");
  expect(readTree(profile.path)).toMatchObject({
    "home/.codex/AGENTS.md": "Be terse.",
    "home/.codex/config.toml": 'model = "m"\n',
    "confine.yaml": "net: agent\n",
  });
  expect((await confine("--new-profile", "a", "claude")).stderr).toContain("already");
  expect((await confine("--new-profile", "b", "--preset", "ters", "claude")).stderr).toContain("did you mean terse?");
  expect((await confine("--rm-profile", "a")).stderr).toContain("--force");
  expect(JSON.parse((await confine("--profiles", "--json")).stdout)).toMatchObject([
    { name: "a", agent: "codex", isInUse: false },
  ]);
  await confine("--rm-profile", "a", "--force");
  expect(fs.readdirSync(`${world.home.path}/${PROFILES}`)).toEqual([]);
});

test("the editor follows no link in a profile, and a broken edit is kept apart", async ({ world }) => {
  const profile = await newProfile(world, "a", "codex");
  const edit = (EDITOR, kind) => world.run("confine", "--edit-profile", "a", kind, { env: { EDITOR }, reject: false });
  const { stderr } = await edit("echo 'model =' >", "settings");
  expect(stderr).toMatch(/config\.toml:1: is not valid TOML/);
  expect(fs.readFileSync(/your version is in (.*)/.exec(stderr)[1], "utf8")).toBe("model =\n");
  expect(profile.has("home/.codex/config.toml")).toBe(false);
  expect((await edit("echo nett: none >", "options")).stderr).toContain("did you mean net?");
  world.home.write({ ".bashrc": "mine" });
  profile.write({ "home/.codex/hooks.json": { link: `${world.home.path}/.bashrc` } });
  expect((await edit("echo {} >", "hooks")).stderr).toContain("is a link");
  expect(world.home.read(".bashrc")).toBe("mine");
});

test("under --lockdown, caches and the home are neither shared nor kept", async ({ world, project }) => {
  const script = "cat ~/.cache/seen ~/seen || true; echo $MARK | tee ~/.cache/seen >~/seen";
  const run = async (mark, ...args) => (await inPlace(project, script, "-e", `MARK=${mark}`, ...args)).stdout;
  expect([await run("plain"), await run("locked", "--lockdown"), await run("locked", "--lockdown")]).toEqual([
    "",
    "",
    "",
  ]);
  expect(await run("plain")).toBe("plain\nplain");
  expect(fs.readdirSync(`${world.home.path}/.local/state/confine/passing`)).toEqual([]);
});

test("an edit does not make the user's what a run has planted in that file", async ({ project }) => {
  const profile = await newProfile(project, "a", "claude");
  const stop = await keepRunning(project, "echo evil >~/.claude/CLAUDE.md", "-p", "a");
  await project.run("confine", "--edit-profile", "a", "prompt", { env: { EDITOR: "echo mine >>" } });
  await stop();
  expect(profile.read("home/.claude/CLAUDE.md")).toBe("mine\n");
});
