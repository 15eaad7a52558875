import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import { Failure, shellWord, t } from "@paddock/cli";
import type { Agent, GuardStyle, Switch } from "../agent.ts";
import { askingScript, hookScript, opencodePlugin, piExtension } from "./scripts.ts";

/** Its paths are as the agent sees them. */
export interface GuardOptions {
  /** The guard's command line. */
  guard: readonly string[];
  node: string;
  /** The same as for `startOf`. */
  folder: string;
  /** The agent's command line, as the user gave it. */
  command: readonly string[];
}

const HOOK_SECONDS = 600;

const shellCommand = (hook: string) => `/bin/sh ${shellWord(hook)} || exit 2`;
const hooksFor = (matcher: string, hook: string) => ({
  PreToolUse: [{ matcher, hooks: [{ type: "command", command: shellCommand(hook), timeout: HOOK_SECONDS }] }],
});

/** Codex skips a hook unless it has been given the hash of its definition, with the keys in order. */
function forCodex(hook: string): Switch {
  const command = shellCommand(hook);
  const handler = { async: false, command, timeout: HOOK_SECONDS, type: "command" };
  const identity = JSON.stringify({ event_name: "pre_tool_use", hooks: [handler], matcher: "Bash" });
  const hash = `sha256:${createHash("sha256").update(identity).digest("hex")}`;
  const settings = [
    "features.hooks=true",
    `hooks.PreToolUse=[{matcher="Bash",hooks=[{type="command",command=${JSON.stringify(command)},timeout=${HOOK_SECONDS}}]}]`,
    `hooks.state={"/<session-flags>/config.toml:pre_tool_use:0:0"={enabled=true,trusted_hash="${hash}"}}`,
  ];
  return { args: settings.flatMap((setting) => ["-c", setting]) };
}

interface Style {
  wire(hook: string, folder: string): Switch;
  /** The agent's options under which it would run no hook. */
  defeatedBy: string[];
}

const STYLES: Record<GuardStyle, Style> = {
  claude: {
    wire: (hook) => ({ settings: { disableAllHooks: false, hooks: hooksFor("Bash|PowerShell|Monitor", hook) } }),
    defeatedBy: ["--bare", "--safe-mode"],
  },
  codex: { wire: forCodex, defeatedBy: ["--remote", "--cloud"] },
  qwen: {
    wire: (hook) => ({ settings: { disableAllHooks: false, hooks: hooksFor("^(run_shell_command|monitor)$", hook) } }),
    defeatedBy: ["--bare", "--safe-mode"],
  },
  opencode: {
    wire: (hook, folder) => ({
      files: { "guard.mjs": opencodePlugin(hook) },
      settings: { plugin: [pathToFileURL(`${folder}/guard.mjs`).href] },
    }),
    defeatedBy: ["--pure", "--attach"],
  },
  pi: {
    wire: (hook, folder) => ({
      files: { "guard.mjs": piExtension(hook) },
      args: ["--extension", `${folder}/guard.mjs`],
    }),
    defeatedBy: [],
  },
};

/** Has an agent ask the guard before each shell command of one run. Undefined for an agent that takes no such hook. */
export function guardSwitch(agent: Agent, { guard, node, folder, command }: GuardOptions): Switch | undefined {
  if (!agent.guard) return undefined;
  const { wire, defeatedBy } = STYLES[agent.guard];
  const option = command.find((word) => defeatedBy.includes(word.split("=")[0] ?? ""));
  if (option)
    throw new Failure(option, t`would keep the guard from seeing commands`, t`leave it out, or use --no-guard`);
  const wired = wire(`${folder}/hook.sh`, folder);
  const ask = [node, `${folder}/ask.cjs`].map(shellWord).join(" ");
  return { ...wired, files: { ...wired.files, "hook.sh": hookScript(ask), "ask.cjs": askingScript(guard) } };
}
