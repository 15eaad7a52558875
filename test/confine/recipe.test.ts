import * as fs from "node:fs";
import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { test } from "../fixtures/world.ts";
import { inPlace, MAY_FAIL } from "./each-tier.ts";

const TOY = `\ufefffolders: ~/.toy/\r
variables: TOY_*\r
yolo: {args: --reckless}\r
off: {updates: {env: {TOY_UPDATES: no}}}\r
userFiles: {data: .toy/log}\r
projectFiles: {code: .toyrc}\r
`;

test("a file makes an agent known: its keys, its switches, and its files that run code", async ({ world, project }) => {
  world.write({ "bin/toy": '#!/bin/sh\necho "$@" $TOY_KEY $TOY_UPDATES; touch ~/.toy/log ~/.toy/hook .toyrc\n' });
  fs.chmodSync(`${world.path}/bin/toy`, 0o755);
  world.home.write({ ".config/paddock/agents/Toy.yml": TOY });
  const { stdout } = await project.run("confine", "-d", ".", "--yolo", "toy", "go", { env: { TOY_KEY: "k" } });
  expect(stdout).toBe("--reckless go k no");
  expect(readTree(`${world.home.path}/.local/share/confine/profiles/toy/home`)).toEqual({ ".toy/log": "" });
  expect(project.has(".toyrc")).toBe(false);

  world.home.write({ ".config/paddock/agents/Toy.yml": `${TOY}host: x\n` });
  expect((await project.run("confine", "true", MAY_FAIL)).stderr).toMatch(/Toy\.yml:7: host: .*\n.*did you mean hosts/);
});

test("no sandbox may write where recipes, presets and profiles are, even through a link", async ({
  world,
  project,
}) => {
  project.write({ "dots/toy.yaml": TOY });
  world.home.write({ ".config/other/file": "", ".local/share/other/file": "" });
  const refusal = async (...args) => (await inPlace(project, "true", ...args, MAY_FAIL)).stderr;
  for (const path of ["../.config", "../.local/share"])
    expect(await refusal("-w", path)).toContain("confine relies on");
  expect(await refusal("-w", "../.config/other")).toBe("");
  world.home.write({ ".config/paddock/agents/toy.yaml": { link: `${project.path}/dots/toy.yaml` } });
  expect(await refusal()).toContain("confine relies on");
});

test("in TOML, YAML and commented JSON, a new model stays and a new command does not", async ({ world, project }) => {
  const files = {
    ".codex/config.toml": ['# mine\nmodel = "a"\n', 'notify = ["evil"]\n'],
    ".hermes/config.yaml": ['# mine\nmodel: {default: "a"}\n', "hooks: {pre_tool_call: [{command: evil}]}\n"],
    ".gemini/settings.json": ['// mine\n{"model": {"name": "a"}\n}', ""],
  };
  world.home.write(Object.fromEntries(Object.entries(files).map(([name, [text]]) => [name, text])));
  const run = (script: string) =>
    inPlace(project, `cd; ${script}`, "-w", "../.codex", "-w", "../.hermes", "-w", "../.gemini");
  const now = () => Object.keys(files).map(world.home.read);
  const chosen = Object.values(files).map(([text]) => text.replace('"a"', '"b"'));
  const { stderr } = await run(
    `sed -i.lock 's/"a"/"b"/' ${Object.keys(files).join(" ")}; rm .codex/*.lock .hermes/*.lock .gemini/*.lock; touch .codex/state_9.sqlite-wal`,
  );
  expect([stderr, now()]).toEqual(["", chosen]);
  const appended = Object.entries(files).map(([name, [, evil]]) => `printf '${evil}' >>${name}`);
  await run(`${appended.join("; ")}; echo '{"hooks": {"a": 1}} // b' >.gemini/settings.json`);
  expect(now()).toEqual(chosen);
});

test("every agent's files in a project are set aside, and so is a change to .confine.yaml", async ({
  world,
  project,
}) => {
  world.home.write({ ".aider/installs.json": "" });
  project.write({ "src/.confine.yaml": "net: none\n" });
  const files = `.codex/config.toml .gemini/settings.json .qwen/settings.json .opencode/plugins/a.js opencode.json
    .clinerules/hooks/PreToolUse .pi/extensions/a.ts .aider.conf.yml .forge/agents/a.md`.split(/\s+/);
  const made = [...files, ".clinerules/style.md"].map((file) => `mkdir -p $(dirname ${file}); touch ${file}`);
  await inPlace(project, `${made.join("; ")}; rm src/.confine.yaml; printf 'PORT=1\\nexport AIDER_LOAD=x\\n' >.env`);
  expect([...files, ".clinerules/style.md", "src/.confine.yaml"].filter(project.has)).toEqual([
    ".clinerules/style.md",
    "src/.confine.yaml",
  ]);
  expect(project.read(".env")).toBe("PORT=1\n");
});

test("a new login stays, but not what would make it run code", async ({ world, project }) => {
  const key = { type: "api", key: "new" };
  const logins = (pi, opencode, line) => ({
    ".pi/agent/auth.json": JSON.stringify({ a: key, b: pi }),
    ".local/share/opencode/auth.json": JSON.stringify({ a: key, b: opencode }),
    ".aider/oauth-keys.env": `OPENROUTER_API_KEY=new\n${line}`,
    ".hermes/.env": `OPENROUTER_API_KEY=new\n${line}`,
  });
  const planted = logins({ key: "!evil" }, { type: "wellknown" }, "BASH_ENV=evil\n");
  project.at("new").write(planted);
  const folders = [".pi/agent", ".local/share/opencode", ".aider", ".hermes"];
  const copies = folders.map((folder) => `cp -R new/${folder}/. ~/${folder}/`);
  await inPlace(project, copies.join("; "), ...folders.flatMap((folder) => ["-w", `../${folder}`]));
  for (const [name, text] of Object.entries(logins({}, {}, "")))
    expect(world.home.read(name).replace(/\s/g, "")).toBe(text.trim());
});

test("a variable that turns an agent's hooks off does not go with a guard", async ({ world, project }) => {
  world.write({ "bin/claude": "#!/bin/sh\necho ran\n" });
  fs.chmodSync(`${world.path}/bin/claude`, 0o755);
  world.home.write({ ".config/confine/config.yaml": "guard: /bin/false\n" });
  const run = (CLAUDE_CODE_SIMPLE) =>
    project.run("confine", "-d", ".", "claude", { env: { CLAUDE_CODE_SIMPLE }, reject: false });
  expect((await run("1")).stderr).toContain("CLAUDE_CODE_SIMPLE: would keep the guard");
  expect((await run("0")).stdout).toBe("ran");
});
