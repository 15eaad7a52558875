import { parseYaml, readConfigFile } from "@paddock/config";
import { checkConfig } from "./check.ts";
import { normalise } from "./normalise.ts";
import { remember } from "./remembered.ts";
import { configSchema, type Written } from "./schema.ts";
import type { Config } from "./types.ts";

function parse(source: Uint8Array | string, path: string): { written: Written; config: Config } {
  const { value: written, mistake } = parseYaml(source, path, configSchema);
  const config = normalise(written, path);
  checkConfig(config, written, mistake);
  return { written, config };
}

/** The config that these contents would be at `path`. */
export const parseConfig = (source: Uint8Array | string, path: string): Config => parse(source, path).config;

/** Undefined where there is no file. */
export function readConfig(path: string): Config | undefined {
  const source = readConfigFile(path);
  if (!source) return undefined;
  const { written, config } = parse(source, path);
  remember(source, written);
  return config;
}
