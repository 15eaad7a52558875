import { Failure, t } from "@paddock/cli";
import type { BytePath } from "@paddock/sys";

/** One line of git's configuration, one character to a byte. */
export interface Setting {
  /** `section.name` or `section.subsection.name`. Only the subsection keeps its capitals. */
  key: BytePath;
  /** Null for a name on its own, which means true. */
  value: BytePath | null;
}

const BLANK = /(?:[ \t\r\n]+|[#;][^\n]*)/y;
const HEADER = /\[([\w.-]+)(?:[ \t]+"((?:[^"\\\n]|\\[^\n])*)")?\]/y;
const NAME = /([a-z][a-z0-9-]*)[ \t]*(=|(?=\n))/iy;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", b: "\b", "\\": "\\", '"': '"', "\n": "" };

/** The value that starts at `start`, and where its line ends. Undefined where git would refuse it. */
function readValue(text: string, start: number): [BytePath, number] | undefined {
  let [value, spaces, quoted] = ["", "", false];
  for (let at = start; at < text.length; at++) {
    let character: string | undefined = text.charAt(at);
    if (character === "\n") return quoted ? undefined : [value, at];
    if (!quoted && "#;".includes(character)) return [value, text.indexOf("\n", at)];
    if (!quoted && " \t\r".includes(character)) {
      if (value) spaces += character;
      continue;
    }
    if (character === '"') [quoted, character] = [!quoted, ""];
    else if (character === "\\") character = ESCAPES[text.charAt(++at)];
    if (character === undefined) return undefined;
    value += spaces + character;
    spaces = "";
  }
  return quoted ? undefined : [value, text.length];
}

/** The settings in one file, in order. Includes are listed, not followed. `name` is for the error. */
export function parseConfig(file: Buffer, name: string): Setting[] {
  const text = `${file.toString("latin1").replace(/^\xef\xbb\xbf/, "")}\n`.replaceAll("\r\n", "\n");
  const settings: Setting[] = [];
  let [at, section] = [0, ""];
  const take = (pattern: RegExp) => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match;
  };
  while (at < text.length) {
    if (take(BLANK)) continue;
    const header = take(HEADER);
    if (header) {
      section = `${header[1]?.toLowerCase()}.`;
      if (header[2] !== undefined) section += `${header[2].replace(/\\(.)/gs, "$1")}.`;
      continue;
    }
    const variable = take(NAME);
    const value = variable?.[2] ? readValue(text, at) : ([null, at] as const);
    if (!variable || !value) {
      throw new Failure(name, t`line ${text.slice(0, at).split("\n").length} is not git configuration`, t`correct it`);
    }
    settings.push({ key: section + variable[1]?.toLowerCase(), value: value[0] });
    at = value[1];
  }
  return settings;
}

export function formatConfig(settings: readonly Setting[]): Buffer {
  const quoted = (text: string) => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  let [text, lastHeader] = ["", ""];
  for (const { key, value } of settings) {
    const [first, last] = [key.indexOf("."), key.lastIndexOf(".")];
    if (first < 0) continue;
    const header = `[${key.slice(0, first)}${last > first ? ` ${quoted(key.slice(first + 1, last))}` : ""}]\n`;
    if (header !== lastHeader) text += header;
    lastHeader = header;
    const assigned = value === null ? "" : ` = ${/^[\w+*:@/.~-]+$/.test(value) ? value : quoted(value)}`;
    text += `\t${key.slice(last + 1)}${assigned}\n`;
  }
  return Buffer.from(text, "latin1");
}

/** The last value of a key, which is the one that counts. */
export const settingOf = (settings: readonly Setting[], key: BytePath): BytePath | undefined => {
  const setting = settings.findLast((candidate) => candidate.key === key);
  return setting && (setting.value ?? "true");
};

export const isOn = (settings: readonly Setting[], key: BytePath): boolean =>
  /^(true|yes|on|0*[1-9]\d*)$/i.test(settingOf(settings, key) ?? "");
