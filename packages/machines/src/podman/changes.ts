import { isDeepStrictEqual } from "node:util";
import { Failure, t } from "@paddock/cli";
import type { Share } from "../driver.ts";
import { writeRecord } from "../records.ts";
import { isSourceThere, withoutShare, withShare } from "../share-list.ts";
import { initOf } from "./container.ts";
import { capturedImage, commit, pruneImagesOf, savedImage } from "./images.ts";
import type { Machine } from "./machine.ts";
import { mountShares, unmountShare } from "./mounts.ts";

const sharesAt = (shares: Share[], folder: string): Share[] =>
  shares.filter((share) => `${share.target}/`.startsWith(`${folder}/`) && isSourceThere(share));

export async function unmount(machine: Machine, target: string): Promise<void> {
  if (!machine.shares.some((share) => share.target === target)) return;
  const isRunning = await initOf(machine);
  try {
    if (isRunning) await unmountShare(machine, target);
    machine.shares = withoutShare(machine.shares, target);
    writeRecord(machine);
  } finally {
    // Mounts below the target went first, whether or not it followed.
    if (isRunning) await mountShares(machine, sharesAt(machine.shares, target));
  }
}

export async function mount(machine: Machine, share: Share): Promise<void> {
  const shares = withShare(machine.shares, share);
  const isKnown = machine.shares.some((known) => isDeepStrictEqual(known, share));
  if (!isKnown) await unmount(machine, share.target);
  // The record comes first, so that the guest never has a share that vmctl does not know of.
  writeRecord({ ...machine, shares });
  if (!(await initOf(machine))) return;
  await mountShares(machine, sharesAt(shares, share.target)).catch(async (error) => {
    if (!isKnown) await unmount({ ...machine, shares }, share.target);
    throw error;
  });
}

export async function save(machine: Machine, label: string): Promise<void> {
  await commit(machine, savedImage(machine, label));
  writeRecord({ ...machine, saves: [...new Set([...machine.saves, label])] });
  await pruneImagesOf(machine);
}

export async function capture(machine: Machine, label: string): Promise<string> {
  if (await initOf(machine)) throw new Failure(machine.name, t`it is running`, t`stop it first`);
  await commit(machine, capturedImage(label));
  return capturedImage(label);
}
