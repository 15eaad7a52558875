// A machine takes its `net` when it starts. One that runs on with a wider network must not pass for a narrowed one.
import { readFileSync } from "node:fs";
import { Failure, t } from "@paddock/cli";
import { machinePath, type Spec, writePrivately } from "@paddock/machines";
import { MISSING, unless } from "@paddock/sys";

const FORMAT = 1;

const notePath = (name: string): string => machinePath(name, "net-in-force.json");

export const noteNet = ({ name, net }: Spec): void =>
  writePrivately(notePath(name), `${JSON.stringify({ format: FORMAT, net })}\n`);

/** How the network of a running machine compares with its config's. One with no note counts as open. */
export function netInForce({ name, net }: Spec): "same" | "narrower" | "wider" {
  const note = unless(MISSING, () => readFileSync(notePath(name), "utf8"));
  const now: Spec["net"] = note ? JSON.parse(note).net : "open";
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
