import type { Attachment, Run } from "../attachment.ts";
import { waysOf } from "./reach.ts";
import { refusePublished, tellUnreachable, withSecrets } from "./secrets.ts";

/** Narrows the network, publishes ports, and keeps secrets on the host's side of a proxy. */
export const withNetwork: Attachment = async (given, next) => {
  const { reach, ports, forPolicy } = waysOf(given.request, given.policy.env, given.servicePorts);
  const isOpen = reach === "everything";
  const { policy, credentials, own } = await withSecrets(given);
  refusePublished(own, ports);
  if (!isOpen) tellUnreachable(own, reach, given.request);
  const run: Run = {
    ...given,
    policy: { ...policy, ...forPolicy },
    beforeStart: [
      ...(given.beforeStart ?? []),
      async (inside) => ports.length > 0 && (await import("./publish.ts")).publishAll(inside, ports, given.tier),
    ],
    credentials,
  };
  if ((isOpen ? credentials : reach).length === 0) return next(run);
  return (await import("./proxied.ts")).runProxied(run, reach, next);
};
