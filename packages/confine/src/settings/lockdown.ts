import { UsageError } from "@paddock/cli";
import type { Request } from "../request.ts";

/** The request with the agent's hosts as its only way out. It never opens what the request has closed. */
export function lockedDown(request: Request): Request {
  const { typed, net } = request;
  const hasHosts = typed.net.length > 0 && (net === "open" || net.some((word) => word !== "agent"));
  const stray = hasHosts ? "net" : (["allow", "port"] as const).find((name) => typed[name].length > 0);
  if (stray) throw new UsageError(`--${stray}`, `does not go with ${typed.lockdown ? "--" : "the config's "}lockdown`);
  const reachesAgent = net === "open" || net.includes("agent") || (typed.lockdown && net.length > 0);
  return {
    ...request,
    net: reachesAgent ? ["agent"] : [],
    paths: { ...request.paths, socket: typed.socket },
    ports: [],
    bridges: [],
    hooks: {},
    setup: undefined,
  };
}
