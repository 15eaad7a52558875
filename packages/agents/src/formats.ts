// Agents' settings files. Only a lazily loaded chunk should import this, since its parsers are large.
import { Failure, t } from "@paddock/cli";
import { dataOf, lineAt, parseWithinLimits } from "@paddock/config";
import { parse as parseToml, stringify as toToml } from "smol-toml";
import stripJsonComments from "strip-json-comments";
import { stringify as toYaml } from "yaml";
import type { Json } from "./agent.ts";
import { formatOf } from "./format-of.ts";
import { DEEPEST_SETTING, isObject, isTooDeep } from "./json.ts";

/** Its parser takes a hundred times the room of the text. */
const LARGEST_YAML = 2 ** 19;

const FORMATS = {
  json: {
    // Several agents allow comments and trailing commas.
    parse: (text: string) => JSON.parse(stripJsonComments(text, { trailingCommas: true }).trim() || "{}"),
    print: (settings: Json) => `${JSON.stringify(settings, null, 2)}\n`,
  },
  toml: {
    // Otherwise 1.0 would be written back as 1, which is another type.
    parse: (text: string) => parseToml(text, { integersAsBigInt: true }),
    print: (settings: Json) => `${toToml(settings, { numbersAsFloat: true }).trimEnd()}\n`,
  },
  yaml: {
    // The agents that use YAML are Python's and Rust's, where `<<` merges and `off` is false.
    parse: (text: string) => dataOf(parseWithinLimits(text, { version: "1.1" })) ?? {},
    print: (settings: Json) => toYaml(settings, { version: "1.1" }),
  },
};

const syntaxOf = (name: string) => FORMATS[formatOf(name) as keyof typeof FORMATS] ?? FORMATS.json;

function parse(name: string, text: string): unknown {
  try {
    return syntaxOf(name).parse(text);
  } catch (error) {
    const {
      line,
      message,
      offset = /position (\d+)/.exec(message)?.[1],
    } = error as Error & { line?: number; offset?: number };
    const at = line ?? (offset !== undefined && lineAt(text, Number(offset)));
    throw new Failure(at ? `${name}:${at}` : name, t`is not valid ${formatOf(name).toUpperCase()}`);
  }
}

/** What a file of this name holds. A failure names the line, where the parser does, and quotes no value. */
export function parseSettings(name: string, contents: Buffer | string): unknown {
  if (formatOf(name) === "yaml" && contents.length > LARGEST_YAML)
    throw new Failure(name, t`is larger than ${LARGEST_YAML / 1024} KiB`);
  const settings = parse(name, new TextDecoder().decode(Buffer.from(contents)));
  if (isTooDeep(settings)) throw new Failure(name, t`is nested more than ${DEEPEST_SETTING} deep`);
  return settings;
}

/** The same, but undefined for anything other than well-formed keys with values. */
export function settingsIn(name: string, contents: Buffer): Json | undefined {
  try {
    const settings = parseSettings(name, contents);
    return isObject(settings) ? settings : undefined;
  } catch {
    return undefined;
  }
}

export const printSettings = (name: string, settings: Json): string => syntaxOf(name).print(settings);
