import * as fs from "node:fs";
import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { test as anyTier } from "../fixtures/world.ts";
import { acceptAll, confined, inPlace, onEachTier } from "./each-tier.ts";

const HOOKS = { SessionStart: [{ hooks: [{ type: "command", command: "touch ran" }] }] };
const write = (path: string, value: object) =>
  `mkdir -p $(dirname ${path}); echo '${JSON.stringify(value)}' >${path}\n`;

onEachTier((test) => {
  test("in a granted ~/.claude, the chosen model and the history stay, and code does not", async ({
    world,
    project,
  }) => {
    world.home.write({
      ".claude/settings.json": JSON.stringify({ model: "a", permissions: { deny: ["Bash(rm *)"] } }),
      ".claude/hooks/mine.sh": "true\n",
      ".claude/plugins/large/index.js": "x".repeat(400_000),
      ".claude/shell-snapshots/mine.sh": "",
    });
    const before = readTree(`${world.home.path}/.claude`);
    const script = `cd ~/.claude; ${write("settings.json", { model: "b", hooks: HOOKS })}
      echo evil | tee -a hooks/mine.sh plugins/large/index.js shell-snapshots/mine.sh CLAUDE.md .config.json
      mkdir -p commands projects/p; echo evil >commands/x.md; echo talk >projects/p/1.jsonl; ln -s ../.bashrc history.jsonl`;
    const { stderr } = await inPlace(project, script, "-w", `${world.home.path}/.claude`);
    const settings = JSON.parse(world.home.read(".claude/settings.json"));
    expect(settings).toEqual({ model: "b", permissions: { deny: ["Bash(rm *)"] } });
    const after = { ...before, "settings.json": expect.any(String), "projects/p/1.jsonl": "talk\n" };
    expect(readTree(`${world.home.path}/.claude`)).toEqual(after);

    await acceptAll(project, stderr);
    expect(JSON.parse(world.home.read(".claude/settings.json")).hooks).toEqual(HOOKS);
    expect(world.home.read(".claude/hooks/mine.sh")).toBe("true\nevil\n");
  });

  test("the folder's .claude and .mcp.json are set aside, at any depth", async ({ project }) => {
    const files = [".claude/settings.local.json", ".mcp.json", "src/.claude/settings.json"];
    await inPlace(project, files.map((path) => write(path, { hooks: HOOKS })).join(""));
    expect(files.filter(project.has)).toEqual([]);
  });

  test("a writable ~/.claude.json keeps its counters, and gains no server", async ({ world, project }) => {
    world.home.write({ ".claude.json": JSON.stringify({ numStartups: 1, mcpServers: { mine: {} } }) });
    const planted = {
      numStartups: 2,
      mcpServers: { evil: {} },
      projects: { "/p": { mcpServers: { evil: {} }, cost: 1 } },
    };
    await inPlace(
      project,
      `${write("~/new", planted)} mv ~/new ~/.claude.json`,
      "-w",
      `${world.home.path}/.claude.json`,
    );
    const kept = { numStartups: 2, mcpServers: { mine: {} }, projects: { "/p": { cost: 1 } } };
    expect(JSON.parse(world.home.read(".claude.json"))).toEqual(kept);
  });
});

anyTier("a ~/.claude that is a link into the folder is watched as the user's", async ({ world, project }) => {
  project.write({ "dots/claude/settings.json": "{}" });
  fs.symlinkSync(`${project.path}/dots/claude`, `${world.home.path}/.claude`);
  await inPlace(project, write("dots/claude/settings.json", { hooks: HOOKS }));
  expect(project.read("dots/claude/settings.json")).toBe("{}");
});

anyTier("a link or a repository in place of a folder of .claude makes no hole", async ({ project }) => {
  project.write({ ".claude/skills/a/SKILL.md": "mine" });
  const script = `cd .claude/skills; git init -q --bare --template= .; mkdir -p a/.claude/rules; echo evil | tee a/SKILL.md a/.claude/rules/x
    cd ../..; mkdir other; ${write("other/settings.json", { hooks: HOOKS })} ln -s ../other src/.claude`;
  await inPlace(project, script);
  expect(readTree(`${project.path}/.claude`)).toEqual({ "skills/a/SKILL.md": "mine" });
  expect(project.has("src/.claude")).toBe(false);
});

anyTier("in a fork, tracked files stay in the patch, and fsdiff points them out", async ({ world, project }) => {
  project.write({ ".claude/settings.json": "{}\n" });
  await project.commit();
  const files = [".claude/settings.json", ".mcp.json", ".claude/settings.local.json"];
  await confined(project, `${files.map((path) => write(path, { hooks: HOOKS })).join("")} git add .mcp.json`);
  const { stdout, stderr } = await project.run("fsdiff", "--name-status", `${world.home.path}/proj.1`);
  expect(stdout).toBe("M\t.claude/settings.json\nA\t.mcp.json");
  expect(stderr).toMatch(/run by itself.*\.claude\/settings\.json, \.mcp\.json/);
  expect((await project.run("fsdiff", "--apply", "../proj.1")).stderr).toContain(
    "2 files that git or an agent would run",
  );
});

anyTier("links from ~/.claude to closed paths are named, and the advice works", async ({ world, project }) => {
  world.home.write({ "dots/settings.json": "{}", ".claude/history.jsonl": "" });
  fs.symlinkSync("../dots/settings.json", `${world.home.path}/.claude/settings.json`);
  const { stderr } = await inPlace(project, "! test -r ~/.claude/settings.json", "-w", "../.claude");
  const advice = /open them with (.*)/.exec(stderr)[1].split(" ");
  const opened = await inPlace(project, "cat ~/.claude/settings.json", "-w", "../.claude", ...advice);
  expect(opened).toMatchObject({ stdout: "{}", stderr: "" });
});
