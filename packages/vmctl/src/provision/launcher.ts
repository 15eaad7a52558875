/** The status of `agentCommand` where the agent is not installed. It then prints nothing. */
export const AGENT_ABSENT = 213;

export const GUEST_NODE = "/home/ubuntu/.vmctl/node/current/bin/node";

const LAUNCH = `[ -f "$HOME/.vmctl/agents/$1/selected" ] || exit ${AGENT_ABSENT}; . "$HOME/.vmctl/launch"`;
const WITH_TOOLCHAINS = '[ ! -f "$HOME/.vmctl/env" ] || . "$HOME/.vmctl/env"; exec "$@"';

/** Starts the selected version of an agent in a guest. `label` names the run among those that are listed. */
export function agentCommand(type: string, args: readonly string[], label: string): string[] {
  return ["sh", "-c", LAUNCH, "vmctl", type, label, ...args];
}

/** Starts a command in a guest with the bundles' toolchains and the agents on PATH. */
export const withToolchains = (command: readonly string[]): string[] => [
  "sh",
  "-c",
  WITH_TOOLCHAINS,
  "vmctl",
  ...command,
];
