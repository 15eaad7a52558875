import { allowOperands, report, t, UsageError } from "@paddock/cli";
import type { State } from "@paddock/machines";
import type { Context } from "../context.ts";
import { ensureService } from "../forwarding/ensure.ts";
import type { Handler } from "../handler.ts";
import { type Machine, withStates } from "../machine.ts";
import { provision } from "../provision/provision.ts";
import { targetOf } from "../provision/target.ts";
import { checkUnattended } from "../run/unattended.ts";
import type * as tables from "./commands.ts";
import { forEach } from "./each.ts";
import { netInForce } from "./net-in-force.ts";
import { resourceDifferences } from "./resources.ts";
import { bringUp, type Circumstances } from "./running.ts";
import { ensureMounted, mountsOf, standingOf } from "./shares.ts";

interface Stages {
  hasBundles: boolean;
  hasAgents: boolean;
}

/** Tells of what in the config waits for the next start, and makes the changes of mounts that need not. */
async function followConfig(context: Context, machine: Machine, state: State): Promise<void> {
  const { name } = machine.vm;
  const mounts = await mountsOf(context, machine);
  const waiting = resourceDifferences(state.resources, machine.spec);
  if (netInForce(machine.spec) !== "same") waiting.push(t`its net has changed`);
  for (const share of state.shares) {
    const mount = mounts.find(({ source }) => source === share.source);
    if (!mount) waiting.push(t`${share.source} is mounted, and is not in the config`);
    else if (standingOf(share, mounts) === "changed") await ensureMounted(context, machine, mount);
  }
  for (const difference of waiting) context.watcher.remark(`${name}: ${difference}`);
  if (waiting.length > 0) context.watcher.remark(t`apply the config with \`vmctl restart ${name}\``);
}

async function install(context: Context, machine: Machine, { hasBundles, hasAgents }: Stages): Promise<void> {
  const target = targetOf(await context.config(), machine, context.watcher);
  const [install, agents] = [hasBundles ? target.install : [], hasAgents ? target.agents : []];
  if (install.length + agents.length > 0) await provision({ ...target, install, agents });
}

/** Has a machine running, with what the config wants in it. */
export async function catchUp(context: Context, machine: Machine, given: Circumstances, stages: Stages): Promise<void> {
  const state = await bringUp(context, machine, given);
  await checkUnattended(state);
  if (given.state?.status === "running") await followConfig(context, machine, state);
  await install(context, machine, stages);
}

export const up: Handler<typeof tables.up> = async (context, { operands, options }) => {
  allowOperands(operands, 0);
  const stages = { hasBundles: !options["no-create-vms"], hasAgents: !options["no-install-agents"] };
  if (options["no-prepare"] && options["no-service"] && !(stages.hasBundles || stages.hasAgents || options.mount)) {
    throw new UsageError("", t`every stage is skipped`);
  }
  const machines = await context.machines(undefined, true);
  // A driver whose program is missing cannot tell states. One that has all its machines running lacks nothing.
  let found = await withStates(machines).catch(() => undefined);
  if (!options["no-prepare"] && !found?.every(([, { status }]) => status === "running")) {
    const { prepareHost, driversInUse } = await import("./prepare.ts");
    await prepareHost(context, await driversInUse(context));
    found = undefined;
  }
  const status = await forEach(found ?? (await withStates(machines)), async ([machine, state]) => {
    if (stages.hasBundles) {
      await catchUp(context, machine, { state, mayAdopt: options.adopt, skipsPrepare: true }, stages);
    } else if (state.isOurs && state.status === "running") await install(context, machine, stages);
    else return context.watcher.remark(t`${machine.vm.name} is not running, and is passed over`);
    if (options.mount)
      for (const mount of await mountsOf(context, machine)) await ensureMounted(context, machine, mount);
  }).catch((error) => report(error).status ?? 1);
  if (!options["no-service"]) await ensureService(context);
  return status;
};
