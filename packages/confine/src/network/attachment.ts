import type { Attachment, Run } from "../attachment.ts";
import { parsePorts } from "./ports.ts";
import { directPorts, reachOf } from "./reach.ts";
import { tellUnreachable, withSecrets } from "./secrets.ts";

/** Narrows the network, publishes ports, and keeps secrets on the host's side of a proxy. */
export const withNetwork: Attachment = async (given, next) => {
  const reach = reachOf(given.request, given.policy.env);
  const isOpen = reach === "everything";
  const hostPorts = isOpen ? undefined : [...directPorts(reach), ...(given.servicePorts ?? [])];
  const ports = parsePorts(given.request.ports, hostPorts);
  const { policy, credentials, own } = await withSecrets(given);
  if (!isOpen) tellUnreachable(own, reach);
  const run: Run = {
    ...given,
    policy: { ...policy, hostPorts, serverPorts: ports.map(({ port }) => port) },
    beforeStart: [
      ...(given.beforeStart ?? []),
      async (inside) => ports.length > 0 && (await import("./publish.ts")).publishAll(inside, ports, given.tier),
    ],
    credentials,
  };
  if ((isOpen ? credentials : reach).length === 0) return next(run);
  return (await import("./proxied.ts")).runProxied(run, reach, next);
};
