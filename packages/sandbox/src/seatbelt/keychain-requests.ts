import { homedir } from "node:os";
import { agentNamed, configFolderOf } from "@paddock/agents";
import { resolveLinks } from "@paddock/sys";
import type { Policy } from "../policy.ts";
import { decidingRule } from "../rules.ts";

/** The items of the Keychain that a run may use, by their service names. */
export interface Login {
  services: string[];
  isWritable: boolean;
}

/** An API key, the OAuth tokens, and two items with which Claude Code tries whether it can write. */
const CLAUDE_ITEMS = ["", "-credentials", "-write-check", "-doctor-probe"];

/** Elsewhere Claude Code's login is a file in its config folder. Here it is open exactly when that file would be. */
export function loginOf(policy: Policy, hostEnv: NodeJS.ProcessEnv): Login | undefined {
  const folder = configFolderOf(agentNamed("claude"), homedir(), hostEnv);
  const access = decidingRule(policy, resolveLinks(folder).path)?.access;
  if (access !== "read" && access !== "write") return undefined;
  const { createHash }: typeof import("node:crypto") = require("node:crypto");
  const isMoved = folder === hostEnv.CLAUDE_CONFIG_DIR;
  const ending = isMoved ? `-${createHash("sha256").update(folder.normalize()).digest("hex").slice(0, 8)}` : "";
  return { services: CLAUDE_ITEMS.map((item) => `Claude Code${item}${ending}`), isWritable: access === "write" };
}

/** The options that each subcommand of security(1) may have. Others name another keychain or widen an item's access. */
const OPTIONS = new Map([
  ["find-generic-password", ["-a", "-s", "-w"]],
  ["add-generic-password", ["-a", "-s", "-U", "-X"]],
  ["delete-generic-password", ["-a", "-s"]],
]);

/** Whether these arguments of security(1) concern the login and nothing else. */
export function isPermitted([subcommand = "", ...rest]: string[], { services, isWritable }: Login): boolean {
  if (subcommand === "show-keychain-info") return rest.length === 0;
  const values: Record<string, (value: string) => boolean> = {
    "-a": (account) => /^\w[\w.@-]*$/.test(account),
    "-s": (service) => services.includes(service),
    "-X": (secret) => /^[\da-f]+$/i.test(secret),
  };
  const given = new Set<string>();
  for (let option = rest.shift(); option !== undefined; option = rest.shift()) {
    if (!OPTIONS.get(subcommand)?.includes(option) || values[option]?.(rest.shift() ?? "") === false) return false;
    given.add(option);
  }
  return given.has("-s") && (isWritable || subcommand === "find-generic-password");
}

/** The words of a line for `security -i`. */
export const wordsOf = (line: string): string[] =>
  Array.from(line.matchAll(/"([^"]*)"|\S+/g), ([word, quoted]) => quoted ?? word);
