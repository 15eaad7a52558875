import { basename } from "node:path";
import { UsageError } from "@paddock/cli";
import { type HostList, hostWords, parseHosts, parseTarget, ruleFor, showTarget } from "@paddock/proxy";
import { agentOfRun } from "../profiles/chosen.ts";
import type { Request } from "../request.ts";

export type Reach = HostList | "everything";
type Variables = Readonly<Record<string, string | undefined>>;

/** Each costs a listening socket. The ports of a wider range are reached through the proxy. */
const WIDEST_DIRECT_RANGE = 100;

export function agentHosts(request: Request, env: Variables): string[] {
  const agent = agentOfRun(request);
  if (!agent) {
    const problem = `${basename(request.command[0] ?? "")} is no known agent, so its hosts are not known`;
    throw new UsageError("--net agent", problem, "name the hosts with --net, or use --net none");
  }
  const own = agent.baseUrlVariables.flatMap((name) => parseTarget(env[name]?.trim() ?? "") ?? []);
  return [...agent.hosts, ...own.map(showTarget)];
}

/** What a run may reach. `env` holds the command's variables, one of which may name the agent's server. */
export function reachOf(request: Request, env: Variables): Reach {
  if (request.net === "open") return "everything";
  return hostWords(request.net).flatMap((word) =>
    word.toLowerCase() === "agent"
      ? parseHosts(agentHosts(request, env)).map((rule) => ({ ...rule, word }))
      : parseHosts(word),
  );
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
