// Keeps the user's keys out of the copy of their settings. A text is copied only under a name that is known to hold
// none, and only if it does not look like one either.
import { isObject, type Json } from "@paddock/agents";
import { holdsCredential, looksSecret } from "../credentials.ts";

const asVariable = (key: string) => key.replace(/([a-z])([A-Z])/g, "$1_$2").replace(/\W/g, "_");

/** Such a value only says where a key is. */
const REFERENCE = /^(\$\{?\w+\}?|\{env:\w+\})$/;
const NAMES_A_VARIABLE = /^(env_?key|\w+_env_var|api_key_var)$/i;

/** The last words of the names of such settings, in the singular. */
const PLAIN_ENDINGS = new Set(
  `agent allow api approval args ask branch channel color command cwd deny description directory directories dir editor
  effort event file flag format lang language level list locale matcher method mode model name notify npm option path
  pattern personality plugin policy prefix profile prompt provider read region rule schema server share shell skin style
  summary theme tier tool type tz url verbosity version`.split(/\s+/),
);
/** All below these says what an agent may do, or how it looks. */
const PLAIN_SECTIONS =
  /^(permissions?|approvals|policies|rule|sandbox|tools|ui|tui|display|keybinds|attribution|\$schema)$/;
/** The patterns take time that grows with the square of this. */
const LONGEST_TEXT = 20_000;
const SWITCH = /^(\d{0,7}|true|false|yes|no|on|off|auto|always|never|none)$/i;
const NAMES_A_NUMBER_KEY = /(password|passcode|pass|pin|secret|token|key)$/i;

function isKnownPlace(path: string[]): boolean {
  const ending =
    asVariable(path.at(-1) ?? "")
      .toLowerCase()
      .split("_")
      .at(-1) ?? "";
  return PLAIN_SECTIONS.test(path[0] ?? "") || PLAIN_ENDINGS.has(ending) || PLAIN_ENDINGS.has(ending.replace(/s$/, ""));
}

/** Letters and digits that are no word, version or date. */
const RANDOM = /(?<![a-z\d])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20}/i;

/** How a key is written in a command or a note. */
const SPELLED_OUT = [
  /\b(hooks\.slack\.com|discord(app)?\.com\/api\/webhooks|webhook\.office\.com)\/\S{20}|\/bot\d+:[\w-]{20}/,
  /\bcurl\b.*\s(-u|--user)[ =]?["']?[^\s:$]+:[^\s$]/,
  /PRIVATE KEY-----/,
  new RegExp(String.raw`(token|secret|key|password|bearer|basic)\W{1,6}[\w-]{0,20}${RANDOM.source}`, "i"),
];

const spellsKey = (text: string) => SPELLED_OUT.some((pattern) => pattern.test(text));

function isKey(name: string, value: string): boolean {
  // An option in a command line or a list is as good as a name.
  const options = value.match(/(?<=(^|\s)--?)[\w-]+|\w+(?==\S)/g) ?? [];
  const isNamed = [name, ...options].some((word) => holdsCredential(asVariable(word), ""));
  return isNamed || looksSecret(value) || spellsKey(value) || RANDOM.test(value) || /:\/\/\S*\?\S*=/.test(value);
}

function mayHoldKey(path: string[], value: string, harmless: readonly string[]): boolean {
  const name = path.at(-1) ?? "";
  if (value.length > LONGEST_TEXT) return true;
  if (REFERENCE.test(value) || (NAMES_A_VARIABLE.test(name) && /^[A-Z_][A-Z\d_]*$/.test(value))) return false;
  // A rule such as Bash(gh auth token:*) protects a key, and holds none. One that allows is often a pasted command.
  if (/^permissions?$/.test(path[0] ?? "") && !path.includes("allow"))
    return looksSecret(value.replace(/:\*\)$/, "")) || spellsKey(value);
  // Any header may log in.
  const isHeader = path.slice(-2).some((each) => /headers$/i.test(each));
  const isListed = harmless.some((key) => `${path.join(".")}.`.startsWith(`${key}.`));
  return isHeader || !(isListed || isKnownPlace(path) || SWITCH.test(value)) || isKey(name, value);
}

/**
 * `settings` less each value that may be a key. `change` maps all other text, and `left` gains the names of the rest.
 * `harmless` are further places that are known, as a recipe lists them.
 */
export function withoutKeys(
  settings: Json,
  change: (text: string) => string,
  left: string[],
  harmless: readonly string[] = [],
): Json {
  function clean(value: unknown, path: string[]): unknown {
    const leave = () => void left.push(path.join("."));
    if (typeof value === "string") return mayHoldKey(path, value, harmless) ? leave() : change(value);
    if (typeof value === "number" || typeof value === "bigint")
      return NAMES_A_NUMBER_KEY.test(path.at(-1) ?? "") || Math.abs(Number(value)) >= 1e10 ? leave() : value;
    if (Array.isArray(value)) {
      const items = value.map((item) => clean(item, path)).filter((item) => item !== undefined);
      // In a command line the key may be the word after an option, so such a list goes as a whole.
      const isWords = !/^permissions?$/.test(path[0] ?? "") && !value.some(isObject);
      return isWords && items.length < value.length ? undefined : items;
    }
    // YAML also has bytes, sets and maps, into which nothing here looks.
    if (!isObject(value)) return typeof value === "object" && value !== null ? leave() : value;
    const entries = Object.entries(value).map(([key, inner]) => [
      key,
      looksSecret(key) ? void left.push([...path, "..."].join(".")) : clean(inner, [...path, key]),
    ]);
    // An agent rejects a whole file for a hook or a status line that lacks what its type calls for.
    const isBroken =
      path.length > 0 &&
      "type" in value &&
      entries.some(([key, inner]) => inner === undefined && (key === value.type || key === "url"));
    return isBroken ? undefined : Object.fromEntries(entries.filter(([, inner]) => inner !== undefined));
  }
  return clean(settings, []) as Json;
}

/** Prose speaks of tokens and passwords without holding any, so there it is each word that counts. */
export function holdsKey(name: string, file: Buffer): boolean {
  const lines = file.toString().match(/.{1,2000}/g) ?? [];
  const parts = name.endsWith(".md") ? lines.flatMap((line) => line.match(/[^\s`]{17,}/g) ?? []) : lines;
  return parts.some(looksSecret) || lines.some(spellsKey);
}
