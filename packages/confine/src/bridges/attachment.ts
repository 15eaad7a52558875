import { basename, join } from "node:path";
import type { BridgeOptions, Bridges } from "@paddock/bridges";
import { readAllowed } from "@paddock/bridges/names";
import { startBridges } from "@paddock/bridges/start";
import { notice } from "@paddock/cli";
import { findRepository } from "@paddock/gitdir";
import { decidingRule, type Inside, type Policy, type Rule } from "@paddock/sandbox";
import type { Attachment, Run } from "../attachment.ts";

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

function networkOf({ request, policy, tier }: Run, inside: Promise<Inside>): BridgeOptions["network"] {
  const isNarrowed = request.net !== "open";
  return {
    isNarrowed,
    sharesLoopback: !isNarrowed || tier.name !== "namespaces",
    // Those of the form HOST_PORT:PORT do not arrive under their own number.
    published: request.ports.flatMap((list) => list.split(",")).map(Number),
    connect: async (port) => (await inside).connect(port),
    reach: async () => (await import("../network/reach.ts")).reachOf(request, policy.env),
  };
}

/** Gives a run its channel to the host, and all that the allowed bridges need inside. */
export const withBridges: Attachment = async (run, next) => {
  const { policy, request, host } = run;
  const allowed = readAllowed(request.bridges, request.bridgeSettings);
  if (request.isLockdown || allowed.bridges.size + allowed.services.size === 0) return next(run);
  let keep: (inside: Inside) => void = () => {};
  const inside = new Promise<Inside>((resolve) => {
    keep = resolve;
  });
  const writable = policy.rules.filter(({ access }) => access === "write").map(({ path }) => path);
  const bridges = await startBridges({
    who: `${basename(request.command[0] ?? "")} in ${policy.env.CONFINE ?? policy.cwd}`,
    allowed,
    settings: request.bridgeSettings,
    writable,
    gitDir: allowed.bridges.has("ssh") ? findRepository(request.dir ?? host.cwd)?.gitDir : undefined,
    tell: notice,
    inside: { node: process.execPath, env: policy.env },
    network: networkOf(run, inside),
  });
  // What -e names is the user's last word, but a bridge only adds to these.
  const isNamed = (name: string) =>
    !/^(PATH|GIT_CONFIG_COUNT)$/.test(name) && request.variables.some((given) => given.split("=")[0] === name);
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
      beforeStart: [...(run.beforeStart ?? []), keep],
    });
  } finally {
    await bridges.close();
  }
};
