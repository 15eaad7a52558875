import { isAddress, kindOf, parseTarget, showTarget } from "@paddock/proxy";
import { hasRecipe, recipeOf } from "./recipe.ts";
import type { AgentEntry, Vm } from "./types.ts";

/** In a guest, such an address is the guest's own. In a list of hosts it would open a port of the host. */
const isLoopback = (host: string): boolean =>
  isAddress(host) ? kindOf(host) === "loopback" : /(^|\.)localhost$/.test(host);

/** The hosts that a VM's agents call: those that the config installs in it, and those that it allows there. */
function agentHosts({ name, allowedAgents = [] }: Vm, entries: readonly AgentEntry[]): string[] {
  const agents = [
    ...entries.filter(({ vms }) => vms.includes(name)),
    ...allowedAgents.map((type) => entries.find((entry) => entry.name === type) ?? { type, env: {} }),
  ].filter(({ type }) => hasRecipe(type));
  return agents.flatMap(({ type, env }: Pick<AgentEntry, "type" | "env">) => {
    const { hosts, baseUrlVariables } = recipeOf(type);
    const servers = baseUrlVariables.flatMap((variable) => parseTarget(env[variable]?.trim() ?? "") ?? []);
    return [...hosts, ...servers.filter(({ host }) => !isLoopback(host)).map(showTarget)];
  });
}

/** The VM with hosts in place of the word `agent`. The word stays where the VM has no agent. */
export function withAgentHosts(vm: Vm, entries: readonly AgentEntry[]): Vm {
  if (vm.net === "open" || !vm.net.includes("agent")) return vm;
  const hosts = agentHosts(vm, entries);
  const words = vm.net.flatMap((word) => (word === "agent" && hosts.length > 0 ? hosts : word));
  return { ...vm, net: [...new Set(words)] };
}
