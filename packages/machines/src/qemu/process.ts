import { readFileSync, rmSync } from "node:fs";
import { Failure, t } from "@paddock/cli";
import { findProgram } from "@paddock/sys";
import type { Watcher } from "../driver.ts";
import { stopKeeper } from "../keeper/client.ts";
import { hasEnded, isHeld, killHolder, startHolder } from "../keeper/holder.ts";
import { machinePath, writeRecord } from "../records.ts";
import { socketPath } from "../socket-path.ts";
import { closeConnection } from "../ssh.ts";
import { boardFor, type Plan, programFor, qemuArguments, SOCKETS } from "./arguments.ts";
import { ARCH, accelerators, emulationRemark, findFirmware } from "./host.ts";
import { diskOf, type Hardware, lockOf, type Machine, type Run } from "./machine.ts";
import { withMonitor } from "./qmp.ts";

/** QEMU answers only once it has read a save's memory. */
const LAUNCH_MS = 600_000;

export const seedOf = (name: string): string => machinePath(name, "seed.iso");

/** Ends QEMU as a power cut would, and all that belongs to it. */
export async function halt(name: string): Promise<void> {
  const lock = lockOf(name);
  await closeConnection(name);
  if (isHeld(lock)) await withMonitor(name, 10_000, (monitor) => monitor.run("quit")).catch(() => {});
  if (!(await hasEnded(lock, 10_000)) && !(await killHolder(lock, `vmctl-${name}`))) {
    throw new Failure(name, t`QEMU does not end`, t`end the process that holds ${lock}`);
  }
  await stopKeeper(name);
  for (const kind of SOCKETS) rmSync(socketPath(name, kind), { force: true });
}

/** Asks QEMU what it chose for itself, and writes that down. */
export async function completeRun(machine: Machine, run: Run): Promise<void> {
  await withMonitor(machine.name, LAUNCH_MS, async (monitor) => {
    run.port = Number(/HOST_FORWARD\]\s+\d+\s+127\.0\.0\.1\s+(\d+)/.exec(await monitor.type("info usernet"))?.[1]);
    const type = await monitor.run<string>("qom-get", { path: "/machine", property: "type" });
    run.hardware.board = type.replace(/-machine$/, "");
  });
  writeRecord(machine);
}

export interface Launch {
  hardware: Hardware;
  tag?: string;
  /** For a capture. */
  copy?: string;
}

/** Starts QEMU for a machine that is halted. */
export async function launch(machine: Machine, { hardware, tag, copy }: Launch): Promise<void> {
  const { name } = machine;
  const firmware = ARCH === "arm64" ? findFirmware() : undefined;
  if (!findProgram(programFor(ARCH))) throw new Failure(programFor(ARCH), t`not installed`, t`run \`vmctl prepare\``);
  if (ARCH === "arm64" && !firmware)
    throw new Failure("", t`QEMU's UEFI firmware is not installed`, t`run \`vmctl prepare\``);
  const run: Run = { hardware: { ...hardware }, stage: copy ? "capture" : tag ? "waking" : "starting" };
  machine.details.run = run;
  if (!copy) Object.assign(machine.resources, { cpu: hardware.cpu, ram: hardware.ram });
  writeRecord(machine);

  const sockets = Object.fromEntries(
    [...SOCKETS, "proxy"].map((kind) => [kind, socketPath(name, kind)]),
  ) as Plan["sockets"];
  const files = { disk: copy ?? diskOf(name), seed: seedOf(name), firmware, node: process.execPath, sockets };
  const argv = qemuArguments({ name, arch: ARCH, hardware, tag, ...files });
  const log = machinePath(name, "qemu.log");
  // These would slow or break the relay that QEMU starts for each connection to the proxy.
  await startHolder(lockOf(name), log, { argv, env: { NODE_OPTIONS: "", NODE_EXTRA_CA_CERTS: "" } });
  try {
    await completeRun(machine, run);
  } catch (error) {
    await halt(name);
    const lastWords = readFileSync(log, "utf8").trim().split("\n").slice(-3).join("; ");
    throw lastWords ? new Failure(name, lastWords) : error;
  }
}

/** Starts QEMU from the disk, with the best accelerator that works. */
export async function boot(
  machine: Machine,
  size: Pick<Hardware, "cpu" | "ram">,
  watcher: Watcher,
  copy?: string,
): Promise<void> {
  const wasEmulated = machine.details.run?.hardware.accelerator === "tcg";
  // A capture has no second try, so it keeps to what has worked.
  for (const accelerator of copy && wasEmulated ? (["tcg"] as const) : accelerators()) {
    const hardware = { cpu: size.cpu, ram: size.ram, accelerator, board: boardFor(ARCH) };
    try {
      await launch(machine, { hardware, ...(copy && { copy }) });
      if (accelerator === "tcg" && !wasEmulated) watcher.remark(emulationRemark());
      return;
    } catch (error) {
      if (accelerator === "tcg") throw error;
    }
  }
}

/** Inside another virtual machine, KVM can open and then fail at the guest's first steps. QEMU pauses, and stays. */
export async function hasAcceleratorFailed({ name, details }: Machine): Promise<boolean> {
  if (details.run?.hardware.accelerator === "tcg") return false;
  const ask = withMonitor(name, 10_000, (monitor) => monitor.run<{ status: string }>("query-status"));
  return ["internal-error", "paused"].includes((await ask.catch(() => undefined))?.status ?? "");
}
