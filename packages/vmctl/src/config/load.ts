import { loadAgents } from "@paddock/agents";
import { parseYaml, readConfigFile } from "@paddock/config";
import { checkConfig } from "./check.ts";
import { normalise } from "./normalise.ts";
import { configSchema } from "./schema.ts";
import type { Config } from "./types.ts";

/** The config that these contents would be at `path`. */
export function parseConfig(source: Uint8Array | string, path: string): Config {
  const { value, mistake } = parseYaml(source, path, configSchema);
  const config = normalise(value, path);
  checkConfig(config, value, mistake);
  return config;
}

/** Undefined where there is no file. */
export async function loadConfig(path: string): Promise<Config | undefined> {
  await loadAgents();
  const source = readConfigFile(path);
  return source && parseConfig(source, path);
}
