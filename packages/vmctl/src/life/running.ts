import { existsSync } from "node:fs";
import { nearPath, t } from "@paddock/cli";
import type { State } from "@paddock/machines";
import type { Context } from "../context.ts";
import { type Machine, stateOfMachine } from "../machine.ts";
import { isMounted, mountShare, unmountShare } from "./shares.ts";

export interface Circumstances {
  /** The machine's state, where the caller has just read it. */
  state?: State;
  /** Whether `--adopt` is given. */
  mayAdopt?: boolean;
}

/** Brings what is registered with a stopped machine in line with the config, before a start mounts it again. */
export async function reconcileShares(context: Context, machine: Machine, state: State): Promise<void> {
  const mounts = (await context.config()).mounts.filter(({ vm }) => vm === machine.vm.name);
  for (const share of state.shares) {
    const mount = mounts.find(({ source }) => source === share.source);
    const isThere = existsSync(share.source);
    if (mount && isThere && isMounted(state, mount)) continue;
    await unmountShare(context, machine, share);
    if (mount && isThere) continue;
    const source = nearPath(share.source);
    context.watcher.remark(
      isThere ? t`unmounted ${source}: it is not in the config` : t`unmounted ${source}: it is gone`,
    );
  }
  const changed = mounts.filter((mount) => !isMounted(state, mount) && existsSync(mount.source));
  for (const mount of changed.filter(({ source }) => state.shares.some((share) => share.source === source))) {
    await mountShare(context, machine, mount);
  }
}

async function adopt(context: Context, { vm, spec, driver }: Machine, mayAdopt: boolean): Promise<void> {
  // -y is no answer here: with it a script would take over, and later destroy, a machine that only shares the name.
  if (!mayAdopt) {
    await context.ask.insist(t`vmctl did not make the ${driver.name} machine ${vm.name}. Take it over?`, {
      initial: false,
      instead: t`take it over with \`vmctl start --adopt ${vm.name}\`, or give the VM another name in the config`,
    });
  }
  await driver.adopt(spec, context.watcher);
}

/** Adopts, creates or starts a machine, whichever it takes to have it running. Returns its state then. */
export async function bringUp(context: Context, machine: Machine, given: Circumstances = {}): Promise<State> {
  const { vm, spec, driver } = machine;
  let state = given.state ?? (await stateOfMachine(machine));
  if (!state.isOurs) {
    await adopt(context, machine, given.mayAdopt ?? false);
    state = await stateOfMachine(machine);
  }
  if (state.status === "running") return state;
  if (state.status === "stopped") {
    await reconcileShares(context, machine, state);
    context.watcher.step(t`starting ${vm.name}`);
    await driver.start(spec, context.watcher);
  } else {
    context.watcher.step(t`creating ${vm.name}`);
    await driver.create(spec, context.watcher);
  }
  return stateOfMachine(machine);
}
