// The small programs that stand between an agent and the guard. They run inside the sandbox.

/** Far below any limit that an agent sets, because an agent lets a command through when its hook runs out of time. */
const GUARD_SECONDS = 10;

/** Reads any agent's hook input, and asks the guard as Claude Code would. It prints nothing, so it never approves. */
export const askingScript = (guard: readonly string[]): string => `const [program, ...args] = ${JSON.stringify(guard)};
function block(reason) {
  require("node:fs").writeSync(2, reason.slice(0, 8000) + "\\n");
  process.exit(1);
}
const event = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const { command } = event.tool_input;
if (typeof command !== "string") block("The guard cannot tell which command this is.");
const input = JSON.stringify({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command }, cwd: event.cwd });
const options = { input, encoding: "utf8", timeout: ${GUARD_SECONDS * 1000}, killSignal: "SIGKILL" };
const { error, status, signal, stdout, stderr } = require("node:child_process").spawnSync(program, args, options);
if (error?.code === "ETIMEDOUT") block("The guard gave no answer in ${GUARD_SECONDS} seconds.");
if (error?.code === "ENOENT") block("The guard is missing.");
if (error && error.code !== "EPIPE") block("The guard cannot be run: " + error.code);
if (status !== 0) block(stderr.trim() || stdout.trim() || "The guard ended with " + (signal ?? status) + ".");
const answer = stdout.includes("{") ? JSON.parse(stdout) : {};
const { permissionDecision, permissionDecisionReason } = answer.hookSpecificOutput ?? {};
const verdicts = [permissionDecision, answer.decision].filter((verdict) => verdict != null);
if (answer.continue === false || verdicts.some((verdict) => !["allow", "approve"].includes(verdict))) {
  block(String(permissionDecisionReason ?? answer.reason ?? "The guard refuses this command."));
}
`;

/** To an agent only status 2 with a reason means no, so every failure has to end that way. */
export const hookScript = (ask: string): string => `unset NODE_OPTIONS NODE_EXTRA_CA_CERTS
${ask} && exit 0
echo "The command did not pass the user's guard. Do not get around it: tell the user." >&2
exit 2
`;

/** For a plug-in: `refusal(command)` gives the reason, or undefined for a command that may run. */
const refusal = (hook: string): string => `import { spawnSync } from "node:child_process";
function refusal(command) {
  const input = JSON.stringify({ tool_input: { command }, cwd: process.cwd() });
  const { status, stderr } = spawnSync("/bin/sh", [${JSON.stringify(hook)}], { input, encoding: "utf8" });
  return status === 0 ? undefined : stderr || "The guard cannot be run.";
}
`;

export const piExtension = (hook: string): string => `${refusal(hook)}
export default (pi) => pi.on("tool_call", ({ toolName, input }) => {
  const reason = ["bash", "powershell"].includes(toolName) && refusal(input.command);
  return reason ? { block: true, reason } : undefined;
});
`;

export const opencodePlugin = (hook: string): string => `${refusal(hook)}
export const Guard = async () => ({
  "tool.execute.before": async ({ tool }, { args }) => {
    const reason = tool === "bash" && refusal(args.command);
    if (reason) throw new Error(reason);
  },
});
`;
