import { closeSync, mkdirSync, openSync } from "node:fs";
import { Failure, nearPath } from "@paddock/cli";
import { machinePath, type Share, withLock } from "@paddock/machines";
import { pathKey, tryLock, waitForLock } from "@paddock/sys";
import type { Context } from "../context.ts";
import { isMounted, shareOf } from "../life/shares.ts";
import { type Machine, stateOfMachine } from "../machine.ts";

export const shareAt = (source: string, target: string, isReadOnly: boolean): Share => ({
  source,
  target,
  isReadOnly,
  guestLocal: [],
});

/** Mounts what the config does not name, for as long as a job lasts. Of runs that overlap, the last unmounts it. */
export async function withLoans<T>(machine: Machine, shares: readonly Share[], job: () => Promise<T>) {
  if (shares.length === 0) return job();
  const { name } = machine.vm;
  const held: [Share, number][] = [];
  const alone = (action: () => Promise<void>) => withLock(`loans-${name}`, action);
  mkdirSync(machinePath(name, "loans"), { recursive: true });
  try {
    await alone(async () => {
      const state = await stateOfMachine(machine);
      for (const share of shares) {
        const lock = openSync(machinePath(name, "loans", pathKey(share.target)), "a");
        waitForLock(lock, "shared");
        held.push([share, lock]);
        if (!isMounted(state, share)) await machine.driver.mount(name, shareOf(share));
      }
    });
    return await job();
  } finally {
    await alone(async () => {
      const state = await stateOfMachine(machine);
      for (const [share, lock] of held.reverse()) {
        if (tryLock(lock, "exclusive") && isMounted(state, share)) await machine.driver.unmount(name, share.target);
        closeSync(lock);
      }
    });
  }
}

/** Refuses a folder that the config could not mount either. */
export async function expectMountable(context: Context, source: string): Promise<void> {
  const problem = (await import("../config/mount-hazards.ts")).forbiddenSources(await context.config())(source);
  if (problem) throw new Failure(nearPath(source), problem);
}
