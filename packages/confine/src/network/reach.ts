import { type HostList, parseHosts, parseTarget, ruleFor, showTarget } from "@paddock/proxy";
import { agentOfRun } from "../profiles/chosen.ts";
import type { Request } from "../request.ts";
import { parsePorts } from "./ports.ts";

export type Reach = HostList | "everything";
type Variables = Readonly<Record<string, string | undefined>>;

/** Each costs a listening socket. The ports of a wider range are reached through the proxy. */
const WIDEST_DIRECT_RANGE = 100;

/** None for a fork's setup, which runs under the list of an agent and is none itself. */
export function agentHosts(request: Request, env: Variables): string[] {
  const agent = agentOfRun(request);
  if (!agent) return [];
  const own = agent.baseUrlVariables.flatMap((name) => parseTarget(env[name]?.trim() ?? "") ?? []);
  return [...agent.hosts, ...own.map(showTarget)];
}

/** What a run may reach. `env` holds the command's variables, one of which may name the agent's server. */
export function reachOf(request: Request, env: Variables): Reach {
  if (request.net === "open") return "everything";
  const agents = request.net.includes("agent") ? parseHosts(agentHosts(request, env)) : [];
  const others = parseHosts(request.net.filter((word) => word !== "agent"));
  return [...agents.map((rule) => ({ ...rule, word: "agent" })), ...others];
}

/** The listed ports of the host's 127.0.0.1. They need no proxy, so a database's client reaches them too. */
export function directPorts(list: HostList): number[] {
  const ports = list.flatMap((rule) => {
    const [first, last] = rule.ports;
    const isDirect = last - first < WIDEST_DIRECT_RANGE && ruleFor([rule], { host: "127.0.0.1", port: first });
    return isDirect ? Array.from({ length: last - first + 1 }, (_, at) => first + at) : [];
  });
  return [...new Set(ports)];
}

/** The ways out of a run and into it, checked against each other. `hostPorts` is undefined for an open network. */
export function waysOf(request: Request, env: Variables, servicePorts: readonly number[] = []) {
  const reach = reachOf(request, env);
  const hostPorts = reach === "everything" ? undefined : [...directPorts(reach), ...servicePorts];
  const ports = parsePorts(request.ports, hostPorts);
  return { reach, ports, forPolicy: { hostPorts, serverPorts: ports.map(({ port }) => port) } };
}
