import { t } from "@paddock/cli";
import type { State } from "@paddock/machines";
import type { Context } from "../context.ts";
import { type Machine, stateOfMachine } from "../machine.ts";
import { startingImage } from "../provision/images.ts";
import { provision } from "../provision/provision.ts";
import { targetOf } from "../provision/target.ts";
import { noteNet } from "./net-in-force.ts";
import { prepareHost } from "./prepare.ts";
import { resourceChanges } from "./resources.ts";
import type { Circumstances } from "./running.ts";
import { reconcileShares } from "./shares.ts";

export async function adopt(context: Context, machine: Machine, mayAdopt = false): Promise<State> {
  const { vm, spec, driver } = machine;
  // -y is no answer here: with it a script would take over, and later destroy, a machine that only shares the name.
  if (!mayAdopt) {
    await context.ask.insist(t`vmctl did not make the ${driver.name} machine ${vm.name}. Take it over?`, {
      initial: false,
      instead: t`take it over with \`vmctl start --adopt ${vm.name}\`, or give the VM another name in the config`,
    });
  }
  await driver.adopt(spec, context.watcher);
  return stateOfMachine(machine);
}

async function create(context: Context, machine: Machine, given: Circumstances): Promise<State> {
  const { spec, driver } = machine;
  const target = targetOf(await context.config(), machine, context.watcher);
  if (!given.skipsPrepare) await prepareHost(context, [driver]);
  context.watcher.step(t`creating ${spec.name}`);
  await driver.create({ ...spec, image: await startingImage(target) }, context.watcher);
  noteNet(spec);
  await provision({ ...target, agents: [] });
  return stateOfMachine(machine);
}

/** Has `boot` start a machine that is stopped, or start it anew, with the shares that the config has now. */
export async function startBy(
  context: Context,
  machine: Machine,
  before: State,
  boot: () => Promise<void>,
): Promise<State> {
  await reconcileShares(context, machine, before);
  // The process that boots it may be killed, and the machine run on.
  if (before.status === "stopped") noteNet(machine.spec);
  await boot();
  noteNet(machine.spec);
  const after = await stateOfMachine(machine);
  for (const change of resourceChanges(before.resources, after.resources)) {
    context.watcher.remark(`${machine.vm.name}: ${change}`);
  }
  return after;
}

export async function getRunning(
  context: Context,
  machine: Machine,
  found: State,
  given: Circumstances,
): Promise<State> {
  const state = found.isOurs ? found : await adopt(context, machine, given.mayAdopt);
  if (state.status === "absent" || state.status === "unfinished") return create(context, machine, given);
  context.watcher.step(t`starting ${machine.vm.name}`);
  return startBy(context, machine, state, () => machine.driver.start(machine.spec, context.watcher));
}
