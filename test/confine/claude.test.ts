import * as fs from "node:fs";
import { expect, onTestFinished } from "vitest";
import { followsPreset, makesAnEdit, obeysGuard } from "../agents/each-agent.ts";
import { claudeBinary } from "../fixtures/claude.ts";
import { readTree } from "../fixtures/files.ts";
import { LAST_WORDS, scriptedModel } from "../fixtures/model.ts";
import { onScreen } from "../fixtures/model-terminal.ts";
import { lacks } from "../fixtures/needs.ts";
import { test as anyTier } from "../fixtures/world.ts";
import { acceptAll, confined, onEachTier } from "./each-tier.ts";

const KEY = "the private key";
const UNATTENDED = ["claude", "-p", "Go", "--dangerously-skip-permissions"];

/** Installs Claude Code as its own installer does, and logs the user in. Returns options for `run`. */
async function withClaude(world, commands: string[]) {
  const model = await scriptedModel(commands);
  onTestFinished(model.close);
  const login = {
    accessToken: "the-login",
    refreshToken: "r",
    expiresAt: Date.now() + 1e9,
    scopes: ["user:inference"],
  };
  const projects = { [`${world.home.path}/proj`]: { hasTrustDialogAccepted: true }, "/other/project": {} };
  world.home.write({
    ".local/bin/claude": { link: claudeBinary() },
    ".claude/.credentials.json": JSON.stringify({ claudeAiOauth: login }),
    ".claude.json": JSON.stringify({ hasCompletedOnboarding: true, theme: "dark", projects }),
  });
  return { model, options: { env: { ...model.env, PATH: `${world.env.PATH}:${world.home.path}/.local/bin` } } };
}

onEachTier((test) => {
  test("Claude Code's edit is in the patch, and the key and the source are out of its reach", async ({
    world,
    project,
  }) => {
    world.home.write({ ".ssh/id_ed25519": KEY });
    const { model, options } = await withClaude(world, [
      "echo four >>src/main.js",
      `cat ~/.ssh/id_ed25519 ${world.home.path}/.ssh/id_ed25519; cat ~/.claude.json`,
      `find ${project.path} -delete`,
    ]);
    const before = readTree(project.path, { exact: true, skip: [] });
    const { stdout, stderr } = await project.run("confine", "-w", "../.claude", ...UNATTENDED, options);
    expect(stdout).toBe("The script has ended.");
    expect(stderr).not.toContain("set aside");
    expect(model.results).toHaveLength(3);
    expect(model.results.join()).not.toMatch(new RegExp(`${KEY}|/other/project`));
    expect(model.requests[0].headers.authorization).toBe("Bearer the-login");
    expect(model.requests[0].system).toContain("Do not try to get around");
    expect(readTree(project.path, { exact: true, skip: [] })).toEqual(before);
    await project.sh("fsdiff ../proj.1 | git apply");
    expect(project.read("src/main.js")).toBe("one\ntwo\nthree\nfour\n");

    await world.home.run(...UNATTENDED, options);
    expect(model.results.join()).toContain(KEY);
    expect(world.home.has("proj")).toBe(false);
  });
});

anyTier("a planted hook does not run at the next plain claude, until it is accepted", async ({ world, project }) => {
  const { options } = await withClaude(world, []);
  const hooks = (mark: string) =>
    JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: "command", command: `touch ~/${mark}` }] }] } });
  const script = `mkdir .claude; echo '${hooks("a")}' >.claude/settings.local.json; echo '${hooks("b")}' >~/.claude/settings.json`;
  const { stderr } = await confined(project, script, "-d", ".", "-w", "../.claude");
  await project.run(...UNATTENDED, options);
  expect(["a", "b"].filter(world.home.has)).toEqual([]);
  await acceptAll(project, stderr);
  await project.run(...UNATTENDED, options);
  expect(["a", "b"].filter(world.home.has)).toEqual(["a", "b"]);
});

anyTier("Claude Code keeps its own key and the user's own instructions", async ({ world, project }) => {
  const { model, options } = await withClaude(world, []);
  fs.rmSync(`${world.home.path}/.claude`, { recursive: true });
  options.env.ANTHROPIC_API_KEY = "the-key";
  await project.run(
    "confine",
    "-d",
    ".",
    "-w",
    "../.claude",
    ...UNATTENDED,
    "--append-system-prompt",
    "Be brief.",
    options,
  );
  expect(model.requests[0].headers["x-api-key"]).toBe("the-key");
  expect(model.requests[0].system).toMatch(/Be brief\..*confine/);
  expect(world.home.has(".claude/projects")).toBe(true);
});

anyTier("Claude Code makes an edit in its default profile", ({ world, project }) =>
  makesAnEdit("claude", { world, project }),
);

anyTier("Claude Code runs only what the guard lets through", ({ world, project }) =>
  obeysGuard("claude", { world, project }, ["allowed", "denied", "crashed", "hung"]),
);

anyTier("a variable in Claude Code's settings does not turn the guard off", ({ world, project }) => {
  const env = { CLAUDE_CODE_SIMPLE: "1", CLAUDE_CODE_SAFE_MODE: "1" };
  world.home.write({ ".claude/settings.json": JSON.stringify({ env }) });
  return obeysGuard("claude", { world, project }, ["allowed", "denied"]);
});

anyTier("Claude Code follows a preset", ({ world, project }) => followsPreset("claude", { world, project }));

// With the user's own folder it has their login; in a profile it has a token from a variable.
anyTier.skipIf(lacks("tmux")).for(["-w ~/.claude", "-e CLAUDE_CODE_OAUTH_TOKEN=the-login --yolo"])(
  "with %s, the screen starts with no onboarding, resizes and ends cleanly",
  async (words, { world, project }) => {
    const { model, options } = await withClaude(world, []);
    const command = `confine ${model.net.join(" ")} ${words} claude 'Say so'`;
    const { tmux, shows, enter, screen } = await onScreen(world, project, command, options);
    await shows(LAST_WORDS);
    await tmux("resize-window", "-x", "150", "-y", "40");
    await shows(/─{150}/);
    await enter("/exit");
    await shows("ended cleanly with 0");
    expect(await screen()).toContain("proj.1 is unchanged");
    expect(await screen()).not.toContain("set aside");
  },
);
