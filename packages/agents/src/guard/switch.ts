import { pathToFileURL } from "node:url";
import { Failure, shellWord, t } from "@paddock/cli";
import type { Agent, GuardStyle, Switch } from "../agent.ts";
import { HOOK_VARIABLE, hasExtension, type Stored, settingAgainst } from "./gemini.ts";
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
  /** The variables that the agent gets. */
  env?: NodeJS.ProcessEnv | undefined;
  /** Where the agent runs in a profile that the caller can read. */
  stored?: Stored | undefined;
}

const HOOK_SECONDS = 600;

const shellCommand = (hook: string) => `/bin/sh ${shellWord(hook)} || exit 2`;
const hooksFor = (matcher: string, hook: string) => ({
  PreToolUse: [{ matcher, hooks: [{ type: "command", command: shellCommand(hook), timeout: HOOK_SECONDS }] }],
});

/** Codex skips a hook unless it has been given the hash of its definition, with the keys in order. */
function forCodex(hook: string): Switch {
  const { createHash }: typeof import("node:crypto") = require("node:crypto");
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
  /** The agent's options and variables under which it would run no hook. */
  defeatedBy: string[];
}

const STYLES: Record<GuardStyle, Style> = {
  claude: {
    wire: (hook) => ({
      // The user's settings can set these variables too.
      settings: {
        disableAllHooks: false,
        env: { CLAUDE_CODE_SIMPLE: "0", CLAUDE_CODE_SAFE_MODE: "0" },
        hooks: hooksFor("Bash|PowerShell|Monitor", hook),
      },
    }),
    defeatedBy: ["--bare", "--safe-mode", "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"],
  },
  codex: {
    wire: forCodex,
    defeatedBy: ["--remote", "--cloud", "--disable=hooks", "features.hooks=false", "hooks.PreToolUse", "hooks.state"],
  },
  qwen: {
    wire: (hook) => ({ settings: { disableAllHooks: false, hooks: hooksFor("^(run_shell_command|monitor)$", hook) } }),
    defeatedBy: ["--bare", "--safe-mode", "QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE"],
  },
  opencode: {
    wire: (hook, folder) => ({
      files: { "guard.mjs": opencodePlugin(hook) },
      settings: { plugin: [pathToFileURL(`${folder}/guard.mjs`).href] },
    }),
    defeatedBy: ["--pure", "--attach", "OPENCODE_PURE"],
  },
  pi: {
    wire: (hook, folder) => ({
      files: { "guard.mjs": piExtension(hook) },
      args: ["--extension", `${folder}/guard.mjs`],
    }),
    defeatedBy: [],
  },
  gemini: { wire: (hook) => ({ env: { [HOOK_VARIABLE]: hook } }), defeatedBy: ["-e", "--extensions", HOOK_VARIABLE] },
};

/** Has an agent ask the guard before each shell command of one run. Undefined for an agent that takes no such hook. */
export function guardSwitch(
  agent: Agent,
  { guard, node, folder, command, env = {}, stored }: GuardOptions,
): Switch | undefined {
  const isStored = agent.guard === "gemini";
  if (!agent.guard || (isStored && !hasExtension(agent, stored))) return undefined;
  const { wire, defeatedBy } = STYLES[agent.guard];
  const variables = Object.keys(env).filter((name) => !/^(0|false|)$/i.test(env[name] ?? ""));
  const spellings = command.flatMap((word, at) => [word, word.split("=")[0] ?? "", `${word}=${command[at + 1]}`]);
  const option =
    [...spellings, ...variables].find((word) => defeatedBy.includes(word)) ??
    (isStored && stored && settingAgainst(stored));
  if (option)
    throw new Failure(option, t`would keep the guard from seeing commands`, t`leave it out, or use --no-guard`);
  const wired = wire(`${folder}/hook.sh`, folder);
  const ask = [node, `${folder}/ask.cjs`].map(shellWord).join(" ");
  return { ...wired, files: { ...wired.files, "hook.sh": hookScript(ask), "ask.cjs": askingScript(guard) } };
}
