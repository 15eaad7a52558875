// A machine takes its `net` when it starts. One that runs on with a wider network must not pass for a narrowed one.

import { Failure, t } from "@paddock/cli";
import { isNet, machinePath, readStored, type Spec, writeStored } from "@paddock/machines";

const notePath = (name: string): string => machinePath(name, "net-in-force.json");

export const noteNet = ({ name, net }: Spec): void => writeStored(notePath(name), { net });

/** How the network of a running machine compares with its config's. One with no note counts as open. */
export function netInForce({ name, net }: Spec): "same" | "narrower" | "wider" {
  const now = readStored<Pick<Spec, "net">>(notePath(name), (note) => isNet(note.net))?.net ?? "open";
  const holds = (outer: Spec["net"], inner: Spec["net"]) =>
    outer === "open" || (inner !== "open" && inner.every((word) => word === "none" || outer.includes(word)));
  if (!holds(net, now)) return "wider";
  return holds(now, net) ? "same" : "narrower";
}

export function expectNetInForce(spec: Spec): void {
  if (netInForce(spec) !== "wider") return;
  const problem = t`it runs with a network that the config no longer allows`;
  throw new Failure(spec.name, problem, t`apply the config with \`vmctl restart ${spec.name}\``);
}
