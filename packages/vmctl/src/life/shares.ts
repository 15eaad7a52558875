import { mkdirSync, statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { Failure, nearPath, t } from "@paddock/cli";
import type { Share, State } from "@paddock/machines";
import type { Mount } from "../config/types.ts";
import type { Context } from "../context.ts";
import { type Machine, stateOfMachine } from "../machine.ts";

export const shareOf = ({ source, target, isReadOnly, guestLocal }: Share): Share => ({
  source,
  target,
  isReadOnly,
  guestLocal,
});

export const isSameShare = (one: Share, other: Share): boolean => isDeepStrictEqual(shareOf(one), shareOf(other));

/** Whether the machine has it, just as the config has it now. */
export const isMounted = ({ shares }: State, mount: Share): boolean => shares.some((one) => isSameShare(one, mount));

export async function mountShare(_context: Context, { vm, driver }: Machine, share: Share): Promise<void> {
  await driver.mount(vm.name, shareOf(share));
}

export async function unmountShare(_context: Context, { vm, driver }: Machine, share: Share): Promise<void> {
  await driver.unmount(vm.name, share.target);
}

/** False for an optional folder that is not there. */
function readySource({ source, isCreated, isOptional }: Mount): boolean {
  const stat = statSync(source, { throwIfNoEntry: false });
  if (stat && !stat.isDirectory()) throw new Failure(nearPath(source), t`not a folder`);
  if (!stat && isCreated) mkdirSync(source, { recursive: true });
  if (stat || isCreated || isOptional) return Boolean(stat) || isCreated;
  throw new Failure(nearPath(source), t`no such folder`, t`make it, or give its mount create: true or optional: true`);
}

/** Mounts an entry of the config, in place of any older form of it. Returns false where it is passed over. */
export async function ensureMounted(context: Context, machine: Machine, mount: Mount, state?: State): Promise<boolean> {
  const now = state ?? (await stateOfMachine(machine));
  if (!readySource(mount)) return false;
  if (isMounted(now, mount)) return true;
  for (const old of now.shares.filter(({ source, target }) => source === mount.source || target === mount.target)) {
    await unmountShare(context, machine, old);
  }
  await mountShare(context, machine, mount);
  return true;
}
