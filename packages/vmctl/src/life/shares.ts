import { existsSync, mkdirSync, statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { Failure, nearPath, t } from "@paddock/cli";
import type { Share, State } from "@paddock/machines";
import type { Mount } from "../config/types.ts";
import type { Context } from "../context.ts";
import { type Handle, type Machine, stateOfMachine } from "../machine.ts";
import { checkUnattended } from "../run/unattended.ts";

export const shareOf = ({ source, target, isReadOnly, guestLocal }: Share): Share => ({
  source,
  target,
  isReadOnly,
  guestLocal,
});

const isSameShare = (one: Share, other: Share): boolean => isDeepStrictEqual(shareOf(one), shareOf(other));

/** Whether the machine has it, just as the config has it now. */
export const isMounted = ({ shares }: State, mount: Share): boolean => shares.some((one) => isSameShare(one, mount));

/** Whether the folder of a mount exists. Fails where it must, and does not. */
export function hasSource({ source, isCreated, isOptional }: Mount): boolean {
  const stat = statSync(source, { throwIfNoEntry: false });
  if (stat && !stat.isDirectory()) throw new Failure(nearPath(source), t`not a folder`);
  if (stat || isCreated || isOptional) return stat !== undefined;
  throw new Failure(nearPath(source), t`no such folder`, t`make it, or give its mount create: true or optional: true`);
}

/** Takes a share from a guest, and then checks what the guest did there since the last command. */
export async function unmount({ vm, driver }: Handle, share: Share): Promise<void> {
  await driver.unmount(vm.name, share.target);
  await checkUnattended({ shares: [share] });
}

/** Gives a guest a share, with a record of it against which the guest's later changes are checked. */
async function mountWatched({ vm, driver }: Handle, share: Share): Promise<void> {
  const { attendChore } = await import("../run/attend.ts");
  await attendChore([shareOf(share)], () => driver.mount(vm.name, shareOf(share)));
}

/** Mounts an entry of the config, in place of any older form of it. Returns false where it is passed over. */
export async function ensureMounted(context: Context, machine: Machine, mount: Mount, state?: State): Promise<boolean> {
  const now = state ?? (await stateOfMachine(machine));
  const isThere = hasSource(mount);
  if (isThere && isMounted(now, mount)) return true;
  for (const old of now.shares.filter(({ source, target }) => source === mount.source || target === mount.target)) {
    context.watcher.remark(t`unmounting ${old.source} from ${old.target}, to follow the config`);
    await unmount(machine, old);
  }
  if (!isThere && !mount.isCreated) return false;
  if (!isThere) mkdirSync(mount.source, { recursive: true });
  await mountWatched(machine, mount);
  return true;
}

/** How a share that a machine has stands to the config. */
export function standingOf(share: Share, mounts: readonly Mount[]): "current" | "changed" | "unlisted" | "gone" {
  const mount = mounts.find(({ source }) => source === share.source);
  if (!mount) return "unlisted";
  if (!existsSync(share.source)) return "gone";
  return isSameShare(share, mount) ? "current" : "changed";
}

export const mountsOf = async (context: Context, { vm }: Handle): Promise<Mount[]> =>
  (await context.config()).mounts.filter((mount) => mount.vm === vm.name);

/** Brings the shares of a machine in line with the config, before a start mounts them again. */
export async function reconcileShares(context: Context, machine: Machine, { shares }: State): Promise<void> {
  const mounts = await mountsOf(context, machine);
  const changed: string[] = [];
  for (const share of shares) {
    const standing = standingOf(share, mounts);
    if (standing === "current") continue;
    await unmount(machine, share);
    if (standing === "changed") changed.push(share.source);
    else if (standing === "gone") context.watcher.remark(t`unmounted ${share.source}, which is gone`);
    else context.watcher.remark(t`unmounted ${share.source}, which is not in the config`);
  }
  for (const mount of mounts) if (changed.includes(mount.source)) await mountWatched(machine, mount);
}
