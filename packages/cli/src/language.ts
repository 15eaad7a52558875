import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** By English text, with `{0}`, `{1}` and so on where the values go. */
export type Catalogue = Readonly<Record<string, string>>;

/** A code such as "ru", from the first variable that is set. */
export function languageOf(env: NodeJS.ProcessEnv): string {
  const setting = [env.VMCTL_LANG, env.LC_ALL, env.LC_MESSAGES, env.LANG].find((value) => value?.trim());
  return /^\s*([a-z]{2})(?![a-z])/.exec(setting?.toLowerCase() ?? "")?.[1] ?? "en";
}

/** Catalogues lie beside a command's scripts, so the processes that it starts find them too. Only vmctl has any. */
function readCatalogue(): Catalogue {
  const language = languageOf(process.env);
  if (language === "en") return {};
  const file = join(__dirname, "languages", `${language}.json`);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
}

let catalogue: Catalogue | undefined;

export const keyOf = (parts: readonly string[]): string =>
  parts.reduce((text, part, at) => `${text}{${at - 1}}${part}`);

/** Marks a whole sentence or phrase for translation: t`no VM is named ${name}`. */
export function t(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  catalogue ??= readCatalogue();
  const english = keyOf(parts);
  const foreign = Object.hasOwn(catalogue, english) ? catalogue[english] : undefined;
  return foreign
    ? foreign.replace(/\{(\d+)\}/g, (_, at) => String(values[at]))
    : parts.reduce((text, part, at) => `${text}${values[at - 1]}${part}`);
}
