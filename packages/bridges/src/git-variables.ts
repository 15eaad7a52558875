import type { BridgeOptions, Bridges } from "./options.ts";

/** Adds git settings as variables, after those that are there. Unlike a file's, they end with the run. */
export function addGitSettings({ variables }: Bridges, { inside }: BridgeOptions, settings: [string, string][]): void {
  let count = Number(variables.GIT_CONFIG_COUNT ?? inside.env.GIT_CONFIG_COUNT) || 0;
  for (const [key, value] of settings) {
    variables[`GIT_CONFIG_KEY_${count}`] = key;
    variables[`GIT_CONFIG_VALUE_${count}`] = value;
    variables.GIT_CONFIG_COUNT = String(++count);
  }
}
