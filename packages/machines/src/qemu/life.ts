import { Failure, shellWord, t } from "@paddock/cli";
import { uniqueName } from "@paddock/sys";
import { userData } from "../cloud-init.ts";
import type { DriverOptions, Spec, Watcher } from "../driver.ts";
import { hostIds } from "../guest-user.ts";
import { needsProxy, reachOf } from "../keeper/guest-proxy.ts";
import { hostKey, ownKey } from "../keys.ts";
import { finishedRecord, recordOf, removeRecord, writeRecord, writeRecordIfRoom } from "../records.ts";
import { writePrivately } from "../stored.ts";
import { checkedImage, qemuImg, sizeOfDisk, wholeMebibytes } from "./disk.ts";
import { bringUp, proxySettings, shutDown } from "./guest.ts";
import { imageFile, withImage } from "./images.ts";
import { type Details, diskOf, isRunning, type Machine } from "./machine.ts";
import { boot, halt, seedOf } from "./process.ts";
import { seedDisc } from "./seed.ts";

export const SILENT: Watcher = { step() {}, progress() {}, remark() {} };

export async function destroy(name: string): Promise<void> {
  const machine = recordOf<Details>("qemu", name);
  if (!machine) return;
  writeRecordIfRoom({ ...machine, isFinished: false });
  await halt(name);
  removeRecord(name);
}

async function writeSeed({ name, cloudInit }: Spec, publicKey: string, isProxied: boolean): Promise<void> {
  // cloud-init runs these at every boot, and by a later one the settings may have changed.
  const proxy = ["sh", "-c", `cloud-init-per instance vmctl-proxy sh -c ${shellWord(proxySettings(isProxied))}`];
  const setUp = { name, ids: hostIds(), publicKey, hostKey: await hostKey(name), more: { bootcmd: [proxy] } };
  const metaData = JSON.stringify({ "instance-id": `vmctl-${uniqueName()}` });
  writePrivately(seedOf(name), seedDisc({ "meta-data": metaData, "user-data": userData(setUp, cloudInit) }));
}

export async function create(spec: Spec, options: DriverOptions, watcher: Watcher): Promise<void> {
  const { name, cpu, ram, net } = spec;
  if (recordOf("qemu", name)?.isFinished) return start(spec, watcher);
  reachOf(net);
  await destroy(name);
  const key = await ownKey(options);
  const details: Details = { key: key.path, base: undefined, net, isProxied: needsProxy(net), saves: [] };
  const machine: Machine = {
    name,
    driver: "qemu",
    isFinished: false,
    resources: { cpu, ram },
    shares: [],
    saves: [],
    details,
  };
  writeRecord(machine);
  try {
    await writeSeed(spec, key.publicKey, needsProxy(net));
    await withImage(spec.image, watcher, (base) => {
      details.base = base;
      writeRecord(machine);
    });
    const image = imageFile(details.base ?? "");
    await qemuImg("create", "-f", "qcow2", "-b", image, "-F", checkedImage(image, image).format, diskOf(name));
    await powerOn(machine, spec, watcher);
  } catch (error) {
    await destroy(name);
    throw error;
  }
  // Where this fails, the machine's folder stays, for its logs.
  await bringUp(machine, watcher).catch(async (error) => {
    await halt(name);
    throw error;
  });
}

/** Boots a halted machine with the sizes of `spec`. cloud-init grows the file system to fit the disk. */
export async function powerOn(machine: Machine, spec: Spec, watcher: Watcher): Promise<void> {
  const { name } = machine;
  const [has, wanted] = [sizeOfDisk(diskOf(name)), wholeMebibytes(spec.disk)];
  if (wanted > has) await qemuImg("resize", "-f", "qcow2", diskOf(name), `${wanted}`);
  if (wanted < has)
    watcher.remark(t`the disk of ${name} stays at ${Math.round(has / 2 ** 20)} MiB, because a disk cannot shrink`);
  machine.resources.disk = Math.max(has, wanted);
  watcher.step(t`starting ${name}`);
  await boot(machine, spec, watcher);
}

export async function start(spec: Spec, watcher: Watcher): Promise<void> {
  const machine = finishedRecord<Details>("qemu", spec.name);
  reachOf(spec.net);
  machine.details.net = spec.net;
  if (isRunning(machine)) {
    try {
      return await bringUp(machine, watcher);
    } catch (error) {
      // It was on its way down.
      if (isRunning(machine)) throw error;
    }
  }
  await halt(spec.name);
  await powerOn(machine, spec, watcher);
  await bringUp(machine, watcher);
}

export async function adopt({ name }: Spec): Promise<void> {
  if (recordOf("qemu", name)?.isFinished) return;
  throw new Failure(name, t`the qemu driver has no machines but those that vmctl made`, t`give its disk as the image`);
}

export async function stop(name: string): Promise<void> {
  const machine = recordOf<Details>("qemu", name);
  await shutDown(machine ?? finishedRecord("qemu", name));
}
