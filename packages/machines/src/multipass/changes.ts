import { Failure, t } from "@paddock/cli";
import type { Share, Spec, Watcher } from "../driver.ts";
import { keep } from "../keeper/client.ts";
import { readDuties } from "../keeper/duties.ts";
import { checkedName, newId, writeRecord } from "../records.ts";
import { isSourceThere, withoutShare, withShare } from "../share-list.ts";
import { instanceNamed, multipass, purge, removeOwnMount, resourcesOf } from "./client.ts";
import { type Machine, noteAddress } from "./machine.ts";
import { existingInstance, refuseNarrowing, start, stop } from "./running.ts";

/** The keeper serves every share. Multipass's own mounts cannot be read-only, and as a snap it reaches few paths. */
async function serve(name: string, shares: Share[]): Promise<void> {
  if (!noteAddress(name, await instanceNamed(name))) return;
  // Without duties, it was started by Multipass's own tools, and its proxy is still to be served.
  await keep(name, { ...(!readDuties(name) && { net: "open" }), shares: shares.filter(isSourceThere) });
}

export async function mount(machine: Machine, share: Share): Promise<void> {
  const shares = withShare(machine.shares, share);
  await removeOwnMount(machine.name, share.target);
  writeRecord({ ...machine, shares });
  await serve(machine.name, shares).catch(async (error) => {
    await serve(machine.name, machine.shares).catch(() => {});
    writeRecord(machine);
    throw error;
  });
}

export async function unmount(machine: Machine, target: string): Promise<void> {
  const shares = withoutShare(machine.shares, target);
  await removeOwnMount(machine.name, target);
  await serve(machine.name, shares);
  writeRecord({ ...machine, shares });
}

export async function save(machine: Machine, label: string): Promise<void> {
  const { name, saves, details } = machine;
  const earlier = saves.includes(checkedName(label)) ? details.snapshots[label] : undefined;
  if ((await existingInstance(name)).state !== "Stopped") {
    throw new Failure(name, t`Multipass cannot save a running VM`, t`run \`vmctl stop ${name}\` first`);
  }
  const snapshot = `vmctl-${newId()}`;
  await multipass(["snapshot", `--name=${snapshot}`, `--comment=vmctl save ${label}`, name]);
  details.snapshots[label] = snapshot;
  writeRecord({ ...machine, saves: [...new Set([...saves, label])] });
  if (earlier) await purge(`${name}.${earlier}`);
}

export async function restore(machine: Machine, spec: Spec, label: string, watcher: Watcher): Promise<void> {
  const { name, saves, details } = machine;
  refuseNarrowing(spec);
  if (!saves.includes(label)) throw new Failure(label, t`${name} has no save of this name`);
  watcher.step(t`restoring ${name}, which ends the programs in it`);
  await stop(machine);
  await multipass(["restore", "--destructive", `${name}.${details.snapshots[label]}`]);
  // A snapshot brings back the sizes that the VM had, and Multipass's own mounts.
  for (const { target } of machine.shares) await removeOwnMount(name, target);
  await start({ ...machine, resources: await resourcesOf(name) }, spec, watcher);
}
