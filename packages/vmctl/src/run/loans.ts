import { closeSync, existsSync, mkdirSync, openSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Failure, nearPath } from "@paddock/cli";
import { machinePath, type Share, withLock } from "@paddock/machines";
import { MISSING, pathKey, tryLock, unless, waitForLock, withFd } from "@paddock/sys";
import type { Context } from "../context.ts";
import { isMounted, shareOf, unmount } from "../life/shares.ts";
import { type Machine, stateOfMachine } from "../machine.ts";

export const shareAt = (source: string, target: string, isReadOnly: boolean): Share => ({
  source,
  target,
  isReadOnly,
  guestLocal: [],
});

/** Holds a file for each loan, on which each run that needs the loan has a shared lock. */
const loansOf = ({ vm }: Machine): string => machinePath(vm.name, "loans");

const alone = ({ vm }: Machine, action: () => Promise<void>) => withLock(`loans-${vm.name}`, action);

export const isLent = (machine: Machine, { target }: Share): boolean =>
  existsSync(join(loansOf(machine), pathKey(target)));

/** Unmounts the loans that no run needs any more, also those of a run that was killed. */
export async function takeBackLoans(machine: Machine): Promise<void> {
  const keys = () => unless(MISSING, () => readdirSync(loansOf(machine))) ?? [];
  if (keys().length === 0) return;
  await alone(machine, async () => {
    const isFree = (key: string) =>
      withFd(openSync(join(loansOf(machine), key), "a"), (fd) => tryLock(fd, "exclusive"));
    const free = keys().filter(isFree);
    const { shares } = await stateOfMachine(machine);
    for (const share of shares.toReversed()) if (free.includes(pathKey(share.target))) await unmount(machine, share);
    for (const key of free) rmSync(join(loansOf(machine), key));
  });
}

/** Mounts what the config does not name, for as long as a job lasts. Of runs that overlap, the last unmounts it. */
export async function withLoans<T>(machine: Machine, shares: readonly Share[], job: () => Promise<T>) {
  if (shares.length === 0) return job();
  const locks: number[] = [];
  mkdirSync(loansOf(machine), { recursive: true });
  try {
    await alone(machine, async () => {
      const state = await stateOfMachine(machine);
      for (const share of shares) {
        const lock = openSync(join(loansOf(machine), pathKey(share.target)), "a");
        locks.push(lock);
        waitForLock(lock, "shared");
        if (!isMounted(state, share)) await machine.driver.mount(machine.vm.name, shareOf(share));
      }
    });
    return await job();
  } finally {
    for (const lock of locks) closeSync(lock);
    await takeBackLoans(machine);
  }
}

/** Refuses a folder that the config could not mount either. */
export async function expectMountable(context: Context, source: string): Promise<void> {
  const problem = (await import("../config/mount-hazards.ts")).forbiddenSources(await context.config())(source);
  if (problem) throw new Failure(nearPath(source), problem);
}
