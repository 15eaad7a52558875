import { expect } from "vitest";
import { followsPreset, makesAnEdit, obeysGuard } from "../agents/each-agent.ts";
import { LAST_WORDS } from "../fixtures/model.ts";
import { withAgent } from "../fixtures/model-clients.ts";
import { onScreen } from "../fixtures/model-terminal.ts";
import { lacks } from "../fixtures/needs.ts";
import { test as anyTier } from "../fixtures/world.ts";
import { onEachTier } from "./each-tier.ts";

onEachTier((test) => {
  test("Codex makes an edit, and sees nothing else of the user's", ({ world, project }) =>
    makesAnEdit("codex", { world, project }));
});

anyTier("Codex runs only what the guard lets through", ({ world, project }) => obeysGuard("codex", { world, project }));

anyTier("Codex follows a preset", ({ world, project }) => followsPreset("codex", { world, project }));

anyTier("Codex works with no option, beside the user's own -c and instructions", async ({ world, project }) => {
  const { model, confine } = await withAgent(world, "codex", ["touch made"]);
  await confine(project, "-d", ".", "codex", "exec", "-c", "model_verbosity=low", "Go");
  expect(project.has("made")).toBe(true);
  expect(model.heard.at(-1)).toContain("Do not try to get around");

  world.home.write({
    ".codex/config.toml": `developer_instructions = "Be brief."\n${world.home.read(".codex/config.toml")}`,
  });
  const { stderr } = await confine(project, "-d", ".", "-w", "../.codex", "codex", "exec", "Go");
  expect(model.heard.at(-1)).toContain("Be brief.");
  expect(stderr).not.toContain("set aside");
});

anyTier.skipIf(lacks("tmux"))(
  "Codex's screen starts in a trusted project, resizes and ends cleanly",
  async ({ world, project }) => {
    const { model, options } = await withAgent(world, "codex", ["touch made"]);
    const trust = `\n[projects."${project.path}"]\ntrust_level = "trusted"\n`;
    world.home.write({ ".codex/config.toml": world.home.read(".codex/config.toml") + trust });
    const { tmux, shows, enter, screen } = await onScreen(
      world,
      project,
      `confine ${model.net.join(" ")} codex 'Say so'`,
      options,
    );
    await shows(LAST_WORDS);
    await tmux("resize-window", "-x", "70", "-y", "40");
    // Only a program that knows the new width wraps this at a space.
    await tmux("send-keys", "-l", `${"a".repeat(50)} ${"b".repeat(40)}`);
    await shows(/a{50} *\n +b{40}/);
    await tmux("send-keys", "C-u");
    await enter("/quit");
    await shows("ended cleanly with 0");
    expect(await screen()).not.toContain("set aside");
    expect(world.home.has("proj.1/made")).toBe(true);
  },
);
