// Gemini CLI takes no hook for one run. So every profile of it starts with an extension whose hook runs the script
// that a variable names, and does nothing without one.
import { isDeepStrictEqual } from "node:util";
import stripJsonComments from "strip-json-comments";
import type { Agent, Json } from "../agent.ts";
import { parseObject } from "../json.ts";

export const HOOK_VARIABLE = "GEMINI_CLI_PADDOCK_HOOK";
const EXTENSION = ".gemini/extensions/paddock-guard";
const SETTINGS = ".gemini/settings.json";
const ENABLEMENT = ".gemini/extensions/extension-enablement.json";

/** Reads the agent's files, by name. */
export type Stored = Record<"profile" | "project", (name: string) => Buffer | undefined>;

function read(stored: Stored, place: keyof Stored, name: string): Json {
  return parseObject(Buffer.from(stripJsonComments(stored[place](name)?.toString() ?? ""))) ?? {};
}

export function hasExtension({ starters }: Agent, stored: Stored | undefined): boolean {
  const files = Object.entries(starters).filter(([name]) => name.startsWith(EXTENSION));
  return (
    !!stored &&
    files.length > 0 &&
    files.every(([name, file]) => isDeepStrictEqual(read(stored, "profile", name), file))
  );
}

/** The stored setting under which the extension's hook would not run, if there is one. */
export function settingAgainst(stored: Stored): string | undefined {
  for (const place of ["profile", "project"] as const) {
    const { hooksConfig, security, admin } = read(stored, place, SETTINGS) as Record<string, Json | undefined>;
    const against = {
      "hooksConfig.enabled": (hooksConfig?.enabled ?? true) !== true,
      "hooksConfig.disabled": JSON.stringify(hooksConfig?.disabled ?? "").includes("paddock-guard"),
      "security.allowedExtensions": !isDeepStrictEqual(security?.allowedExtensions ?? [], []),
      "admin.extensions": admin?.extensions,
    };
    const [key] = Object.entries(against).find(([, isSo]) => isSo) ?? [];
    if (key) return `${SETTINGS}: ${key}`;
  }
  return JSON.stringify(read(stored, "profile", ENABLEMENT)["paddock-guard"] ?? "").includes('"!')
    ? ENABLEMENT
    : undefined;
}
