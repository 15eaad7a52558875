import { Failure, t } from "@paddock/cli";
import type { Share } from "../driver.ts";
import { keepMost } from "../keeper/client.ts";
import { finishedRecord, writeRecord } from "../records.ts";
import { withoutShare, withShare } from "../share-list.ts";
import { bringUp } from "./guest.ts";
import { SILENT } from "./life.ts";
import { type Details, isRunning, type Machine } from "./machine.ts";

/** Trouble with a share at another target is none of this call's. */
async function apply(machine: Machine, target?: string): Promise<void> {
  if (!isRunning(machine)) return;
  if (machine.details.run?.stage !== "ready") await bringUp(machine, SILENT);
  const failed = (await keepMost(machine.name, { shares: machine.shares })).find((one) => one.target === target);
  if (failed) throw new Failure(failed.target, t`the guest cannot mount this: ${failed.problem}`);
}

export async function mount(name: string, share: Share): Promise<void> {
  const before = finishedRecord<Details>("qemu", name);
  const machine = { ...before, shares: withShare(before.shares, share) };
  // The record comes first, so that the keeper never serves a folder that it does not list.
  writeRecord(machine);
  try {
    await apply(machine, share.target);
  } catch (error) {
    await apply(before).catch(() => {});
    writeRecord(before);
    throw error;
  }
}

export async function unmount(name: string, target: string): Promise<void> {
  const before = finishedRecord<Details>("qemu", name);
  const machine = { ...before, shares: withoutShare(before.shares, target) };
  await apply(machine);
  writeRecord(machine);
}
