// What `run` offers to do where the config is not ready for it.
import { nearPath, t } from "@paddock/cli";
import { addMount, planAddition } from "../config/edit.ts";
import { FIRST_VM, makeDefaultConfig } from "../config/first-config.ts";
import type { Config, Mount } from "../config/types.ts";
import type { Context } from "../context.ts";

export async function offerConfig(context: Context, project: string): Promise<Config> {
  const { name, cpu, ram, disk } = FIRST_VM;
  await context.ask.insist(
    t`There is no config. Make the VM ${name} (${cpu} CPUs, ${ram} of memory, a ${disk} disk) to work on ${project}?`,
  );
  return makeDefaultConfig(context);
}

export async function offerMount(context: Context, source: string, vm: string, isAgreed: boolean): Promise<Mount> {
  const { backup } = planAddition(context.configPath, { source, vm }).mount;
  if (!isAgreed) await context.ask.insist(t`Let ${vm} change ${source}, with snapshots in ${nearPath(backup)}?`);
  return addMount(context, { source, vm });
}
