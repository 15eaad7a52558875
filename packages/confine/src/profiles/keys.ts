// Keeps the user's keys out of the copy of their settings.
import { isObject, type Json } from "@paddock/agents";
import { holdsCredential, looksSecret } from "../credentials.ts";

const asVariable = (key: string) => key.replace(/([a-z])([A-Z])/g, "$1_$2").replace(/\W/g, "_");

/** Such a value only says where a key is. */
const REFERENCE = /^(\$\{?\w+\}?|\{env:\w+\})$/;
const NAMES_A_VARIABLE = /^(env_?key|\w+_env_var|api_key_var)$/i;

function isKey(name: string, value: string): boolean {
  if (REFERENCE.test(value) || (NAMES_A_VARIABLE.test(name) && /^[A-Z_][A-Z\d_]*$/.test(value))) return false;
  // An option in a command line or a list is as good as a name.
  const options = value.match(/(?<=(^|\s)--?)[\w-]+|\w+(?==\S)/g) ?? [];
  return [name, ...options].some((word) => holdsCredential(asVariable(word), "")) || looksSecret(value);
}

/** `settings` less each value that may be a key. `change` maps all other text, and `left` gains the names of the rest. */
export function withoutKeys(settings: Json, change: (text: string) => string, left: string[]): Json {
  function clean(value: unknown, path: string[]): unknown {
    // A rule such as Read(./secrets/**) protects a key, and holds none.
    const isRule = /^permissions?$/.test(path[0] ?? "");
    if (typeof value === "string") {
      // Any header may log in.
      const isHeader = /headers$/i.test(path.at(-2) ?? "") && !REFERENCE.test(value);
      if (!(isRule ? looksSecret(value) : isHeader || isKey(path.at(-1) ?? "", value))) return change(value);
      return void left.push(path.join("."));
    }
    if (Array.isArray(value)) {
      const items = value.map((item) => clean(item, path));
      // In a command line the key may be the word after an option, so such a list goes as a whole.
      return isRule || !items.includes(undefined) ? items.filter((item) => item !== undefined) : undefined;
    }
    if (!isObject(value)) return value;
    const entries = Object.entries(value).map(([key, inner]) => [
      key,
      looksSecret(key) ? void left.push([...path, "..."].join(".")) : clean(inner, [...path, key]),
    ]);
    return Object.fromEntries(entries.filter(([, inner]) => inner !== undefined));
  }
  return clean(settings, []) as Json;
}

/** Prose speaks of tokens and passwords without holding any, so there it is each word that counts. */
export function holdsKey(name: string, file: Buffer): boolean {
  const parts = file.toString().split(name.endsWith(".md") ? /[\s`]+/ : "\n");
  return parts.some(
    (part) => (part.length > 16 || !name.endsWith(".md")) && (part.match(/.{1,2000}/g) ?? []).some(looksSecret),
  );
}
