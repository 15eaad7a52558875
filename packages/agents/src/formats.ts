// Agents' settings files. Only a lazily loaded chunk should import this, since its parsers are large.
import { Failure, t } from "@paddock/cli";
import { parse as parseToml, stringify as toToml } from "smol-toml";
import stripJsonComments from "strip-json-comments";
import { parse as parseYaml, stringify as toYaml } from "yaml";
import type { Json } from "./agent.ts";
import { formatOf } from "./format-of.ts";
import { isObject } from "./json.ts";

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
    parse: (text: string) => parseYaml(text, { version: "1.1", logLevel: "error", prettyErrors: true }) ?? {},
    print: (settings: Json) => toYaml(settings, { version: "1.1" }),
  },
};

const syntaxOf = (name: string) => FORMATS[formatOf(name) as keyof typeof FORMATS] ?? FORMATS.json;

/** What a file of this name holds. A failure names the line, where the parser does, and quotes no value. */
export function parseSettings(name: string, contents: Buffer | string): unknown {
  try {
    return syntaxOf(name).parse(new TextDecoder().decode(Buffer.from(contents)));
  } catch (error) {
    const { line, linePos, message } = error as { line?: number; linePos?: { line: number }[]; message: string };
    const offset = /position (\d+)/.exec(message)?.[1];
    const at =
      line ?? linePos?.[0]?.line ?? (offset && contents.toString().slice(0, Number(offset)).split("\n").length);
    throw new Failure(at ? `${name}:${at}` : name, t`is not valid ${formatOf(name).toUpperCase()}`);
  }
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
