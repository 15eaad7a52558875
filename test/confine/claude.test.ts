import * as fs from "node:fs";
import { expect, onTestFinished, vi } from "vitest";
import { claudeBinary, scriptedModel } from "../fixtures/claude.ts";
import { readTree } from "../fixtures/files.ts";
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

anyTier.skipIf(lacks("tmux"))(
  "at a terminal, the user is logged in and sees no onboarding",
  async ({ world, project }) => {
    const { options } = await withClaude(world, []);
    const tmux = (...args) => project.run("tmux", "-S", `${world.path}/tmux`, ...args, options);
    const shows = (text: string) =>
      vi.waitFor(async () => expect((await tmux("capture-pane", "-p")).stdout).toContain(text), {
        timeout: 90_000,
        interval: 200,
      });
    await tmux("new-session", "-d", "-x", "120", "-y", "50", "confine -w ~/.claude claude 'Say so'; read line");
    try {
      await shows("The script has ended.");
      await tmux("send-keys", "/exit");
      await shows("/exit");
      await tmux("send-keys", "Enter");
      await shows("proj.1 is unchanged");
      expect((await tmux("capture-pane", "-p")).stdout).not.toContain("set aside");
    } finally {
      await tmux("kill-server");
    }
  },
);
