import { readFileSync } from "node:fs";
import { join } from "node:path";
import { translateWith } from "@paddock/cli";
import { MISSING, unless } from "@paddock/sys";

/** A code such as "ru", from the first variable that is set. */
export function languageOf(env: NodeJS.ProcessEnv): string {
  const setting = [env.VMCTL_LANG, env.LC_ALL, env.LC_MESSAGES, env.LANG].find((value) => value?.trim());
  return /^\s*([a-z]{2})(?![a-z])/.exec(setting?.toLowerCase() ?? "")?.[1] ?? "en";
}

/** A language without a catalogue gets English. */
export function chooseLanguage(): void {
  const language = languageOf(process.env);
  if (language === "en") return;
  const catalogue = unless(MISSING, () => readFileSync(join(__dirname, "languages", `${language}.json`), "utf8"));
  if (catalogue) translateWith(JSON.parse(catalogue));
}
