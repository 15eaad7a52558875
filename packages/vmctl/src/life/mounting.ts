import { allowOperands, type Call, nearPath, notice, t } from "@paddock/cli";
import { readRecord } from "@paddock/machines";
import type { Mount } from "../config/types.ts";
import type { Context } from "../context.ts";
import type { Handler } from "../handler.ts";
import { stateOfMachine } from "../machine.ts";
import { chooseAmong, chooseMounts, type MountChoice } from "./choose-mount.ts";
import type { Mounting } from "./commands.ts";
import { forEach } from "./each.ts";
import { ensureMounted, unmount } from "./shares.ts";

function choiceOf({ operands, options }: Call<Mounting>): MountChoice {
  allowOperands(operands, 1);
  return { path: operands[0], vm: options.vm, isAll: options.all };
}

export async function mountNow(context: Context, mount: Mount): Promise<void> {
  const isDone = await ensureMounted(context, await context.machine(mount.vm), mount);
  const source = nearPath(mount.source);
  notice(isDone ? t`${source} is at ${mount.target} in ${mount.vm}` : t`${source} is not there, and is passed over`);
}

/** Returns whether the folder was mounted. */
export async function unmountNow(context: Context, { source, vm }: Pick<Mount, "source" | "vm">): Promise<boolean> {
  if (!readRecord(vm)) return false;
  const machine = await context.machine(vm);
  const shares = (await stateOfMachine(machine)).shares.filter((share) => share.source === source);
  for (const share of shares) await unmount(machine, share);
  if (shares.length > 0) notice(t`unmounted ${nearPath(source)} from ${vm}`);
  return shares.length > 0;
}

export const mount: Handler<Mounting> = async (context, call) =>
  forEach(await chooseMounts(context, choiceOf(call)), (one) => mountNow(context, one));

export const umount: Handler<Mounting> = async (context, call) => {
  const { vms, mounts } = await context.config();
  const registered = vms.flatMap(({ name }) => readRecord(name)?.shares.map((one) => ({ ...one, vm: name })) ?? []);
  const known = new Map([...registered, ...mounts].map((one) => [`${one.vm} ${one.source}`, one]));
  return forEach(await chooseAmong(context, [...known.values()], choiceOf(call)), async (one) => {
    if (!(await unmountNow(context, one)) && !call.options.all) notice(t`${nearPath(one.source)} is not mounted`);
  });
};
