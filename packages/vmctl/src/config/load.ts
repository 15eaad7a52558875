import { loadAgents } from "@paddock/agents";
import { mountHazards } from "./mount-hazards.ts";
import { normalise } from "./normalise.ts";
import { hasRecipe } from "./recipe.ts";
import { recall } from "./remembered.ts";
import type { Config } from "./types.ts";

/** Undefined where there is no file. */
export async function loadConfig(path: string): Promise<Config | undefined> {
  await loadAgents();
  const written = recall(path);
  if (written) {
    // Links and recipes change while the text does not.
    const config = normalise(written, path);
    const isSound = config.agents.every(({ type }) => hasRecipe(type));
    if (isSound && !mountHazards(config, written).some(Boolean)) return config;
  }
  return (await import("./parse.ts")).readConfig(path);
}
