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
export function withoutKeys(settings: Json, change: (text: string) => string, left: string[], above = ""): Json {
  function clean(key: string, value: unknown, path: string): unknown {
    if (isObject(value)) return withoutKeys(value, change, left, `${path}.`);
    // Any header may log in.
    const isHeader = /headers\.$/i.test(above) && typeof value === "string" && !REFERENCE.test(value);
    if (typeof value === "string") return isHeader || isKey(key, value) ? undefined : change(value);
    if (!Array.isArray(value)) return value;
    // A rule such as Read(./secrets/**) protects a key, and holds none.
    const isRules = /^permissions?\./.test(path);
    const items = value.map((item) =>
      isRules && typeof item === "string" ? rule(item, path) : clean(key, item, path),
    );
    // In a command line the key may be the word after an option, so a list goes as a whole.
    if (!isRules && items.includes(undefined)) return undefined;
    return items.filter((item) => item !== undefined);
  }
  function rule(text: string, path: string): string | undefined {
    if (!looksSecret(text)) return change(text);
    left.push(`a rule in ${path}`);
    return undefined;
  }
  const entries = Object.entries(settings).flatMap(([key, value]) => {
    const kept = looksSecret(key)
      ? undefined
      : /^permission\./.test(above) && typeof value === "string"
        ? value
        : clean(key, value, above + key);
    if (kept === undefined) left.push(looksSecret(key) ? `a name in ${above || "the settings"}` : above + key);
    return kept === undefined ? [] : [[key, kept]];
  });
  return Object.fromEntries(entries);
}

/** Prose speaks of tokens and passwords without holding any, so there it is each word that counts. */
export function holdsKey(name: string, file: Buffer): boolean {
  const parts = file.toString().split(name.endsWith(".md") ? /[\s`]+/ : "\n");
  return parts.some(
    (part) => (part.length > 16 || !name.endsWith(".md")) && (part.match(/.{1,2000}/g) ?? []).some(looksSecret),
  );
}
