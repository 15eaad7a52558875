import { existsSync } from "node:fs";
import { basename } from "node:path";
import { Failure, t } from "@paddock/cli";
import { userPath } from "@paddock/sys";
import aider from "../recipes/aider.json";
import claude from "../recipes/claude.json";
import cline from "../recipes/cline.json";
import codex from "../recipes/codex.json";
import forgecode from "../recipes/forgecode.json";
import gemini from "../recipes/gemini.json";
import hermes from "../recipes/hermes.json";
import opencode from "../recipes/opencode.json";
import pi from "../recipes/pi.json";
import qwen from "../recipes/qwen.json";
import type { Agent, Recipe } from "./agent.ts";
import { toAgent } from "./recipe.ts";

/** A test holds them to the schema, so that no start has to. */
export const BUILT_IN = { claude, codex, opencode, gemini, qwen, cline, pi, aider, hermes, forgecode } as Record<
  string,
  Recipe
>;

let agents: readonly Agent[] | undefined;

const toAgents = (recipes: Record<string, Recipe>) =>
  Object.entries(recipes).map(([name, recipe]) => toAgent(name, recipe));

/** The built-in agents, and the user's own once `loadAgents` has run. */
export function allAgents(): readonly Agent[] {
  agents ??= toAgents(BUILT_IN);
  return agents;
}

/** The user's recipes and presets. No sandbox may write there. */
export const ownFolder = (name: "agents" | "presets"): string => userPath("CONFIG", "paddock", name);

/** Reads the user's recipes. A command calls it before it looks an agent up. */
export async function loadAgents(): Promise<void> {
  if (!existsSync(ownFolder("agents"))) return;
  const { withOwnRecipes } = await import("./own-recipes.ts");
  agents = toAgents(withOwnRecipes(BUILT_IN, ownFolder("agents")));
}

/** The agent that a command line starts, if it is a known one. */
export const agentOf = ([program = ""]: readonly string[]): Agent | undefined =>
  allAgents().find((agent) => agent.program === basename(program));

/** By its name or its program's. */
export function agentNamed(name: string): Agent {
  const typed = name.trim().toLowerCase();
  const found =
    allAgents().find((agent) => agent.name === typed) ?? allAgents().find(({ program }) => program === typed);
  if (found) return found;
  const names = allAgents().map((agent) => agent.name);
  throw new Failure(
    name,
    t`is not a known agent`,
    t`choose one of ${names.join(", ")}; paddock-agent(5) says how to add one`,
  );
}
