import { Failure, t } from "@paddock/cli";
import { uniqueName } from "@paddock/sys";
import type { Spec, Watcher } from "../driver.ts";
import { reachOf } from "../keeper/guest-proxy.ts";
import { checkedName, finishedRecord, writeRecord } from "../records.ts";
import { qemuImg, sizeOfDisk } from "./disk.ts";
import { bringUp } from "./guest.ts";
import { powerOn, SILENT } from "./life.ts";
import { type Details, diskOf, isRunning, type Machine } from "./machine.ts";
import { halt, launch } from "./process.ts";
import { withMonitor } from "./qmp.ts";

const SAVE_MS = 3_600_000;

async function onSnapshot(machine: Machine, action: "make" | "remove", tag: string): Promise<void> {
  const { name } = machine;
  if (!isRunning(machine)) return void (await qemuImg("snapshot", action === "make" ? "-c" : "-d", tag, diskOf(name)));
  const line = `${action === "make" ? "savevm" : "delvm"} ${tag}`;
  const complaint = (await withMonitor(name, SAVE_MS, (monitor) => monitor.type(line))).trim();
  if (complaint) throw new Failure(name, complaint);
}

async function noteSpare(machine: Machine, tag: string | undefined): Promise<void> {
  const { spareTag } = machine.details;
  // That save may never have been made.
  if (spareTag) await onSnapshot(machine, "remove", spareTag).catch(() => {});
  machine.details.spareTag = tag;
  writeRecord(machine);
}

export async function save(name: string, label: string): Promise<void> {
  const machine = finishedRecord<Details>("qemu", name);
  const { details } = machine;
  const replaced = details.saves.find((one) => one.label === label);
  checkedName(label);
  if (!isRunning(machine)) await halt(name);
  else if (details.run?.stage !== "ready") await bringUp(machine, SILENT);
  const tag = `vmctl-${uniqueName()}`;
  const hardware = isRunning(machine) ? details.run?.hardware : undefined;
  await noteSpare(machine, tag);
  await onSnapshot(machine, "make", tag);
  const made = { label, tag, hardware, disk: sizeOfDisk(diskOf(name)), isProxied: details.isProxied };
  details.saves = [...details.saves.filter((one) => one !== replaced), made];
  machine.saves = details.saves.map((one) => one.label);
  details.spareTag = replaced?.tag;
  writeRecord(machine);
  await noteSpare(machine, undefined);
}

export async function restore(spec: Spec, label: string, watcher: Watcher): Promise<void> {
  const { name } = spec;
  const machine = finishedRecord<Details>("qemu", name);
  const { details, resources } = machine;
  const saved = details.saves.find((one) => one.label === label);
  if (!saved) throw new Failure(label, t`the machine ${name} has no save of this name`, t`see \`vmctl status\``);
  const { tag, hardware } = saved;
  reachOf(spec.net);
  watcher.step(t`restoring ${name}`);
  await halt(name);
  // Should this command be killed, the disk may be either the old one or the saved one.
  Object.assign(details, { net: spec.net, isProxied: undefined });
  writeRecord(machine);

  const revertDisk = (): Promise<unknown> => qemuImg("snapshot", "-a", tag, diskOf(name));
  let isAwake = false;
  if (hardware) {
    if (saved.disk !== sizeOfDisk(diskOf(name))) await revertDisk();
    resources.disk = saved.disk;
    try {
      await launch(machine, { hardware, tag });
      isAwake = true;
    } catch (error) {
      watcher.remark(
        t`the saved memory cannot be used, so ${name} boots from the saved disk: ${(error as Error).message}`,
      );
    }
  }
  if (!isAwake) {
    await revertDisk();
    await powerOn(machine, spec, watcher);
  }
  details.isProxied = saved.isProxied;
  await bringUp(machine, watcher);
}
