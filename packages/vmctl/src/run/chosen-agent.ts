import { type Agent, openProfile, type Profile } from "@paddock/agents";
import { t, UsageError } from "@paddock/cli";
import { recipeName, recipeOf } from "../config/recipe.ts";
import type { AgentEntry, Config } from "../config/types.ts";

export interface ChosenAgent {
  entry: AgentEntry;
  recipe: Agent;
  profile: Profile | undefined;
}

/** The recipe that `name` stands for. Fails where it is neither in the config nor a known agent. */
export const recipeNamed = (config: Config | undefined, name: string): Agent =>
  recipeOf(config?.agents.find((entry) => entry.name === name)?.type ?? name.toLowerCase());

export function profileFor(typed: string | undefined, recipe: Agent): Profile | undefined {
  const profile = typed === undefined ? undefined : openProfile(typed);
  if (!profile || profile.agent === recipe.name) return profile;
  throw new UsageError(`-p ${profile.name}`, t`is a profile for ${profile.agent}, not for ${recipe.name}`);
}

/** The config's entry of this name. A known agent that has none gets the config's defaults. */
export function entryNamed(config: Config, name: string): AgentEntry {
  const typed = name.toLowerCase();
  const type = recipeName(typed) === typed ? recipeNamed(config, name).name : typed;
  const { allow, bridges, hooks, guard } = config;
  return (
    config.agents.find((entry) => entry.name === name) ??
    config.agents.find((entry) => entry.name === type && entry.type === type) ?? {
      ...{ name: type, type, env: {}, defaultArgs: [], vms: config.vms.map((vm) => vm.name) },
      ...{ proxychains: undefined, httpProxy: undefined, allow, bridges, hooks, guard },
    }
  );
}
