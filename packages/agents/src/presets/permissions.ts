// A preset's permissions in each agent's own terms. Settings are given as values, and other files as text.
import type { Json } from "../agent.ts";
import type { Permissions } from "./built-in.ts";

type Files = Record<string, Json | string>;

const toolRules = ({ edits, allowed, forbidden }: Permissions) => ({
  permissions: {
    allow: [edits === "all" ? "Edit(./**)" : "Edit(./**/*.md)", ...allowed.map((command) => `Bash(${command} *)`)],
    deny: forbidden.map((command) => `Bash(${command} *)`),
  },
});

const decisions = ({ allowed, forbidden }: Permissions, yes: string, no: string) => [
  ...allowed.map((command) => [command, yes] as const),
  ...forbidden.map((command) => [command, no] as const),
];

export const PERMISSION_FILES: Record<string, (permissions: Permissions) => Files> = {
  claude: (given) => ({ ".claude/settings.json": toolRules(given) }),
  qwen: (given) => ({ ".qwen/settings.json": { ...toolRules(given), tools: { approvalMode: "default" } } }),
  // Its limits on files are those of its own sandbox, which is off.
  codex: (given) => ({
    ".codex/rules/default.rules": decisions(given, "allow", "forbidden")
      .map(
        ([command, decision]) =>
          `prefix_rule(pattern = ${JSON.stringify(command.split(" "))}, decision = "${decision}")\n`,
      )
      .join(""),
  }),
  opencode: (given) => ({
    ".config/opencode/opencode.json": {
      $schema: "https://opencode.ai/config.json",
      permission: {
        edit: given.edits === "all" ? "allow" : { "*": "ask", "*.md": "allow" },
        bash: {
          "*": "ask",
          ...Object.fromEntries(
            decisions(given, "allow", "deny").map(([command, verdict]) => [`${command} *`, verdict]),
          ),
        },
      },
    },
  }),
  gemini: ({ edits, allowed, forbidden }) => ({
    ".gemini/policies/profile.toml": {
      rule: [
        { toolName: "run_shell_command", commandPrefix: allowed, decision: "allow", priority: 100n },
        { toolName: "run_shell_command", commandPrefix: forbidden, decision: "deny", priority: 200n },
        {
          toolName: ["write_file", "replace"],
          ...(edits === "markdown" && { argsPattern: '"file_path":"[^"]+\\.md"' }),
          decision: "allow",
          priority: 100n,
        },
      ],
    },
  }),
  // These three have no rules for single commands, so a writer goes without a shell.
  cline: ({ edits }) => ({
    ".cline/data/settings/global-settings.json": { disabledTools: edits === "all" ? [] : ["run_commands"] },
  }),
  pi: ({ edits }) => ({
    ".pi/agent/settings.json": {
      defaultTools: ["read", "edit", "write", "grep", "find", "ls", ...(edits === "all" ? ["bash"] : [])],
    },
  }),
  aider: ({ edits }) => ({
    ".aider.conf.yml":
      edits === "all"
        ? { "test-cmd": "pytest -q", "lint-cmd": ["python: ruff check"] }
        : { "suggest-shell-commands": false, "auto-commits": false },
  }),
  hermes: ({ forbidden }) => ({
    ".hermes/config.yaml": { approvals: { deny: forbidden.map((command) => `${command}*`) } },
  }),
  forgecode: (given) => ({
    ".forge/.forge.toml": { restricted: true },
    ".forge/permissions.yaml": {
      policies: [
        { permission: "allow", rule: { read: "**/*" } },
        { permission: "allow", rule: { write: given.edits === "all" ? "**/*" : "**/*.md" } },
        ...decisions(given, "allow", "deny").map(([command, permission]) => ({
          permission,
          rule: { command: `${command}*` },
        })),
      ],
    },
  }),
};
