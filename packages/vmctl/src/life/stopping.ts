import { Failure, t } from "@paddock/cli";
import { driverNamed, readRecord, type State } from "@paddock/machines";
import type { Context } from "../context.ts";
import type { Handle } from "../machine.ts";
import { checkUnattended } from "../run/unattended.ts";

/** A machine that vmctl has can be ended by name, even where the config has lost it or does not load. */
export async function handlesFor(context: Context, name: string | undefined, isAll: boolean): Promise<Handle[]> {
  const record = name === undefined || isAll ? undefined : readRecord(name);
  if (record) return [{ vm: record, driver: await driverNamed(record.driver) }];
  const withOwnDriver = async ({ vm, driver }: Handle): Promise<Handle> => {
    const maker = readRecord(vm.name)?.driver ?? driver.name;
    return { vm, driver: maker === driver.name ? driver : await driverNamed(maker) };
  };
  return Promise.all((await context.machines(name, isAll)).map(withOwnDriver));
}

export const strangerFailure = ({ vm, driver }: Handle): Failure =>
  new Failure(
    vm.name,
    t`vmctl did not make this ${driver.name} machine, and leaves it alone`,
    t`take it over with \`vmctl start --adopt ${vm.name}\`, or give the VM another name in the config`,
  );

export async function stopMachine(context: Context, machine: Handle, state: State): Promise<void> {
  if (!state.isOurs) throw strangerFailure(machine);
  if (state.status === "absent") return;
  if (state.status === "running") context.watcher.step(t`stopping ${machine.vm.name}`);
  // One that counts as stopped or unfinished may have been killed halfway.
  await machine.driver.stop(machine.vm.name);
  await checkUnattended(state);
}
