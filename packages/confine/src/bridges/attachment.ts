import { basename, join } from "node:path";
import { type BridgeOptions, type Bridges, EXTENDED_VARIABLES, readAllowed, startBridges } from "@paddock/bridges";
import { notice } from "@paddock/cli";
import { findRepository } from "@paddock/gitdir";
import { decidingRule, type Inside, type Policy, type Rule } from "@paddock/sandbox";
import type { Attachment, Run } from "../attachment.ts";
import { parsePorts } from "../network/ports.ts";

const REASON = "the bridges";

function rulesFor(policy: Policy, { shimFolder, folder, files, sockets }: Bridges): Rule[] {
  const hasNode = (decidingRule(policy, process.execPath)?.access ?? "hidden") !== "hidden";
  const readable = [
    shimFolder,
    ...(hasNode ? [] : [process.execPath]),
    ...[...files.keys()].map((name) => join(folder, name)),
  ];
  return [
    ...readable.map((path): Rule => ({ path, access: "read", reason: REASON })),
    ...sockets.map(({ host }): Rule => ({ path: host, access: "socket", reason: REASON })),
  ];
}

/** `inside` is there before the command is, and so before any request. */
function networkOf({ request, policy, tier }: Run, inside: () => Inside): BridgeOptions["network"] {
  const isNarrowed = request.net !== "open";
  const ports = parsePorts(request.ports);
  return {
    isNarrowed,
    get sharesLoopback() {
      return inside().sharesLoopback;
    },
    get divert() {
      return inside().divert;
    },
    published: ports.flatMap(({ hostPort, port }) => (port === hostPort ? port : [])),
    async connect(port) {
      // Seatbelt cannot tell whose server has a port, but lets a narrowed run listen on no others.
      const isUnknown = isNarrowed && tier.name === "seatbelt" && !ports.some((each) => each.port === port);
      if (isUnknown) throw new Error(`port ${port} is not named by --port`);
      return inside().connect(port);
    },
    reach: async () => (await import("../network/reach.ts")).reachOf(request, policy.env),
  };
}

/** Gives a run its channel to the host, and all that the allowed bridges need inside. */
export const withBridges: Attachment = async (run, next) => {
  const { policy, request, place } = run;
  const allowed = readAllowed(request.bridges, request.bridgeSettings);
  if (request.isLockdown || allowed.bridges.size + allowed.services.size === 0) return next(run);
  let inside: Inside;
  const writable = policy.rules.filter(({ access }) => access === "write").map(({ path }) => path);
  const bridges = await startBridges({
    who: `${basename(request.command[0] ?? "")} in ${place.folder}`,
    allowed,
    settings: request.bridgeSettings,
    writable,
    gitDir: allowed.bridges.has("ssh") ? findRepository(place.source)?.gitDir : undefined,
    tell: notice,
    inside: { node: process.execPath, env: policy.env },
    network: networkOf(run, () => inside),
  });
  const isNamed = (name: string) =>
    !EXTENDED_VARIABLES.includes(name) && request.variables.some((given) => given.split("=")[0] === name);
  const variables = Object.entries(bridges.variables).filter(([name]) => !isNamed(name));
  try {
    return await next({
      ...run,
      policy: {
        ...policy,
        env: { ...policy.env, ...Object.fromEntries(variables) },
        rules: [...policy.rules, ...rulesFor(policy, bridges)],
      },
      servicePorts: [...(run.servicePorts ?? []), ...bridges.hostPorts],
      credentials: [...(run.credentials ?? []), ...bridges.credentials],
      beforeStart: [...(run.beforeStart ?? []), (opened) => (inside = opened)],
    });
  } finally {
    await bridges.close();
  }
};
