import { type Agent, each } from "./agent.ts";

export const claude: Agent = {
  name: "claude",
  configFolder: ".claude",
  configVariable: "CLAUDE_CONFIG_DIR",
  variables: ["ANTHROPIC_*", "CLAUDE_CODE_OAUTH_TOKEN", "AWS_BEARER_TOKEN_BEDROCK"],
  env: {
    DISABLE_AUTOUPDATER: "1",
    DISABLE_INSTALLATION_CHECKS: "1",
    CLAUDE_CODE_DISABLE_AGENT_VIEW: "1",
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    IS_SANDBOX: "1",
  },
  prompt: { option: "--append-system-prompt", prefix: "" },
  userFiles: {
    "": "code",
    ...each("settings", "settings.json settings.local.json"),
    ...each("state", ".claude.json ~/.claude.json"),
    ...each("scratch", "shell-snapshots session-env rm-guard backups plugins/store"),
    ...each("scratch", "remote-settings.json policy-limits.json"),
    ...each(
      "data",
      `.credentials.json history.jsonl projects sessions todos tasks plans agent-memory file-history paste-cache
       image-cache cache ide debug logs feedback statsig telemetry usage-data stats-cache.json
       mcp-needs-auth-cache.json .last-cleanup`,
    ),
  },
  projectFiles: {
    ...each("code", ".claude .mcp.json"),
    ...each("settings", ".claude/settings.json .claude/settings.local.json"),
    ...each("data", ".claude/CLAUDE.md .claude/rules .claude/plans .claude/worktrees .claude/agent-memory"),
  },
  harmlessSettings: `$schema model effortLevel fastMode alwaysThinkingEnabled theme editorMode verbose language
    outputStyle autoCompactEnabled showTurnDuration spinnerTipsEnabled prefersReducedMotion preferredNotifChannel
    syntaxHighlightingDisabled feedbackSurveyState skipDangerousModePermissionPrompt`.split(/\s+/),
  codeKeys: `mcpServers env hooks apiKeyHelper allowedTools enabledMcpjsonServers enableAllProjectMcpServers
    hasTrustDialogAccepted hasClaudeMdExternalIncludesApproved`.split(/\s+/),
};
