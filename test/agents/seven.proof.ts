import { describe } from "vitest";
import { onEachTier } from "../confine/each-tier.ts";
import { test as anyTier } from "../fixtures/world.ts";
import { followsPreset, makesAnEdit, obeysGuard } from "./each-agent.ts";

describe.each(["claude", "codex", "opencode", "gemini", "qwen", "cline", "pi"])("%s", (name) => {
  onEachTier((test) => {
    test("makes an edit, and sees nothing else of the user's", ({ world, project }) =>
      makesAnEdit(name, { world, project }));
  });
  anyTier("follows a preset", ({ world, project }) => followsPreset(name, { world, project }));
  if (name !== "cline") {
    anyTier("runs only what the guard lets through", ({ world, project }) => obeysGuard(name, { world, project }));
  }
});
