import { rmSync } from "node:fs";
import { connect } from "node:net";
import { Failure, t } from "@paddock/cli";
import type { Watcher } from "../driver.ts";
import { keep, keepMost, reviveKeeper } from "../keeper/client.ts";
import { needsProxy, proxyScript } from "../keeper/guest-proxy.ts";
import { hasEnded, isHeld, pause, uptime } from "../keeper/holder.ts";
import { type Result, type RunOptions, runProgram } from "../programs.ts";
import { machinePath, writeRecord, writeRecordIfRoom } from "../records.ts";
import { socketPath } from "../socket-path.ts";
import { execArguments } from "../ssh.ts";
import { writePrivately } from "../stored.ts";
import { emulationRemark } from "./host.ts";
import { lockOf, type Machine, targetOf } from "./machine.ts";
import { PROXY } from "./packets.ts";
import { completeRun, halt, hasAcceleratorFailed, launch } from "./process.ts";
import { withMonitor } from "./qmp.ts";

const BOOT_MINUTES = 15;
const SHUTDOWN_MS = 120_000;
const CLOUD_INIT_RESULT = "/run/cloud-init/result.json";

class AcceleratorFailure extends Failure {}

export const proxySettings = (isProxied: boolean): string =>
  proxyScript(isProxied ? `http://${PROXY.host}:${PROXY.port}` : undefined);

export function runAsRoot(machine: Machine, script: string, options: RunOptions = {}): Promise<Result> {
  const argv = execArguments(targetOf(machine.name, machine), ["sh", "-s"], { asRoot: true });
  return runProgram(argv, { input: script, ...options });
}

/** QEMU accepts a connection at once, and tries the guest ever more slowly. So a fresh one finds sshd soonest. */
function hasBanner(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1").setTimeout(1500);
  return new Promise<boolean>((tell) => {
    socket.on("data", () => tell(true));
    for (const event of ["timeout", "error", "close"]) socket.on(event, () => tell(false));
  }).finally(() => socket.destroy());
}

async function bootFailure(name: string, lastWords: string): Promise<Failure> {
  const log = machinePath(name, "console.log");
  const read = { device: "console", size: 65536, format: "base64" };
  const screen = await withMonitor(name, 10_000, (monitor) => monitor.run<string>("ringbuf-read", read)).catch(
    () => "",
  );
  writePrivately(
    log,
    Buffer.from(screen, "base64")
      .toString()
      .replace(/[^\P{Cc}\n\t]/gu, ""),
  );
  const problem = t`the guest did not answer within ${BOOT_MINUTES} minutes`;
  return new Failure(
    name,
    lastWords ? `${problem}: ${lastWords}` : problem,
    t`see ${log}; the image must have cloud-init and sshd`,
  );
}

/** Runs a script as soon as the guest lets it. The guest may restart meanwhile. */
export async function onceUp(machine: Machine, script: string): Promise<string> {
  const { name, details } = machine;
  let lastWords = "";
  for (let end = uptime() + BOOT_MINUTES * 60_000, tries = 0; uptime() < end; await pause(150)) {
    if (!isHeld(lockOf(name)))
      throw new Failure(name, t`the machine turned itself off`, t`see ${machinePath(name, "qemu.log")}`);
    if (await hasAcceleratorFailed(machine)) throw new AcceleratorFailure(name, t`hardware virtualisation has failed`);
    await reviveKeeper(name);
    // On a loaded host, even a guest that is up can be slower than that.
    if (!(await hasBanner(details.run?.port ?? 0)) && ++tries % 40 !== 0) continue;
    const began = uptime();
    const { status, stdout, stderr } = await runAsRoot(machine, `echo up\n${script}`, { mayFail: true });
    if (status === 0) return stdout.replace(/^[\s\S]*?up\n/, "");
    if (stdout.includes("up\n")) end += uptime() - began;
    lastWords = stderr.trim().split("\n").at(-1) ?? "";
    await pause(500);
  }
  throw await bootFailure(name, lastWords);
}

/** The user's own settings may take any time, and their failure leaves a machine that can be used. */
async function awaitCloudInit(machine: Machine, watcher: Watcher): Promise<void> {
  const result = await onceUp(
    machine,
    `until [ -s ${CLOUD_INIT_RESULT} ]; do sleep 0.5; done; sync; cat ${CLOUD_INIT_RESULT}`,
  );
  const [, errors] = /"errors":\s*\[\s*("[\s\S]*?")\s*\]/.exec(result.slice(0, 20_000)) ?? [];
  if (errors)
    watcher.remark(
      t`cloud-init reports errors; see /var/log/cloud-init-output.log in the guest: ${errors.slice(0, 600)}`,
    );
}

/** Takes a machine whose QEMU runs, from wherever an earlier command left it, to where it is ready for commands. */
export async function bringUp(machine: Machine, watcher: Watcher): Promise<void> {
  const { name, details, shares } = machine;
  const { run, net } = details;
  if (!run) return;
  if (!run.port) await completeRun(machine, run);
  if (run.stage === "starting") {
    await keep(name, { net, shares: undefined });
    try {
      await (machine.isFinished ? onceUp(machine, "") : awaitCloudInit(machine, watcher));
    } catch (error) {
      if (!(error instanceof AcceleratorFailure)) throw error;
      await halt(name);
      watcher.remark(emulationRemark());
      await launch(machine, { hardware: { ...run.hardware, accelerator: "tcg" } });
      return bringUp(machine, watcher);
    }
  }
  for (const { target, problem } of await keepMost(name, { net, shares }, run.stage === "waking")) {
    watcher.remark(t`${name} cannot mount ${target}: ${problem}`);
  }
  const isProxied = needsProxy(net);
  if (details.isProxied !== isProxied) {
    await runAsRoot(machine, `${proxySettings(isProxied)}sync`);
    // sshd reads the variables once for a connection. The old one goes on for the commands that it carries.
    rmSync(socketPath(name, "ssh"), { force: true });
  }
  details.isProxied = isProxied;
  run.stage = "ready";
  machine.isFinished = true;
  writeRecord(machine);
}

/** Lets the guest turn itself off, and cuts its power if it does not. */
export async function shutDown(machine: Machine): Promise<void> {
  const { name, details } = machine;
  if (isHeld(lockOf(name)) && details.run?.stage !== "capture" && machine.isFinished) {
    const isReady = details.run?.stage === "ready";
    // From here on the guest may be gone at any moment, so the next command must not take it for ready.
    if (details.run) details.run.stage = "starting";
    writeRecordIfRoom(machine);
    const ask = async (): Promise<unknown> => {
      await reviveKeeper(name);
      return runAsRoot(machine, "sync; poweroff", { mayFail: true, timeout: 30_000 });
    };
    if (isReady) await ask().catch(() => {});
    // A guest that is still booting misses the button.
    for (const end = uptime() + SHUTDOWN_MS; uptime() < end; ) {
      await withMonitor(name, 5000, (monitor) => monitor.run("system_powerdown")).catch(() => {});
      if (await hasEnded(lockOf(name), 5000)) break;
      if (!isReady && (await hasBanner(details.run?.port ?? 1))) await ask().catch(() => {});
    }
  }
  await halt(name);
}
