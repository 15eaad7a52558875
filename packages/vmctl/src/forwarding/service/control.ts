// Starts and stops a config's forwarder: through the service manager where it is installed there, or else directly.
import { spawn } from "node:child_process";
import { existsSync, openSync } from "node:fs";
import { Failure, t } from "@paddock/cli";
import { hasEnded, pause, traceStart } from "@paddock/machines";
import { isMac, unless, withFd } from "@paddock/sys";
import { forwarderPath, type Published, readPublished } from "../state.ts";
import { type Job, jobFor, type Manager } from "./job.ts";
import { launchd } from "./launchd.ts";
import { endOfLog, logOf, makeLogFolder } from "./log.ts";
import { systemd } from "./systemd.ts";

const START_MS = 30_000;
const STOP_MS = 10_000;
const SETTLE_MS = 20_000;

export const manager: Manager = isMac ? launchd : systemd;

export const isInstalled = (job: Job): boolean => existsSync(manager.pathOf(job));

export const isManaged = async (job: Job): Promise<boolean> => isInstalled(job) && (await manager.isThere());

export const lastLines = async (job: Job): Promise<string[]> =>
  (await isManaged(job)) ? manager.lastLines(job) : endOfLog(job);

function startDetached(job: Job): void {
  const [program = "", ...args] = job.argv;
  traceStart(job);
  makeLogFolder();
  withFd(openSync(logOf(job), "w", 0o600), (log) =>
    spawn(program, args, { cwd: "/", detached: true, stdio: ["ignore", log, log] }).unref(),
  );
}

function signal(configPath: string, name: NodeJS.Signals): Published | undefined {
  const published = readPublished(configPath);
  if (published) unless(["ESRCH"], () => process.kill(published.pid, name));
  return published;
}

async function until(isDone: () => unknown, milliseconds: number): Promise<boolean> {
  for (const end = Date.now() + milliseconds; !isDone(); await pause(25)) if (Date.now() > end) return false;
  return true;
}

/** Has the forwarder look at the config and the VMs at once, and waits a while for each tunnel to open or fail. */
export async function settle(configPath: string): Promise<void> {
  const before = signal(configPath, "SIGUSR2");
  await until(() => {
    const now = readPublished(configPath);
    return !now || !before || (now.looks > before.looks && now.tunnels.every(({ state }) => state !== "opening"));
  }, SETTLE_MS);
}

async function expectRunning(configPath: string): Promise<void> {
  if (await until(() => readPublished(configPath), START_MS)) return;
  const lastWords = (await lastLines(jobFor("forward", configPath))).slice(-2).join("\n");
  throw new Failure("", t`port forwarding did not start`, lastWords || t`run \`vmctl forward\` to see why`);
}

export async function start(configPath: string): Promise<void> {
  if (readPublished(configPath)) return;
  const job = jobFor("forward", configPath);
  if (await isManaged(job)) await manager.start(job);
  else startDetached(job);
  await expectRunning(configPath);
}

export async function stop(configPath: string): Promise<void> {
  const job = jobFor("forward", configPath);
  if (await isManaged(job)) await manager.stop(job);
  for (const name of ["SIGTERM", "SIGKILL"] as const) {
    signal(configPath, name);
    if (await hasEnded(forwarderPath(configPath, "lock"), STOP_MS)) return;
  }
  throw new Failure("", t`port forwarding did not stop`);
}

/** Writes the service anew, for this copy of vmctl and of Node, and starts it. The manager must be there. */
export async function install(configPath: string, withPruning: boolean): Promise<void> {
  await stop(configPath);
  await manager.install(jobFor("forward", configPath));
  const pruning = jobFor("prune", configPath);
  if (withPruning || isInstalled(pruning)) await manager.install(pruning);
  await expectRunning(configPath);
}

/** Leaves nothing behind, even where the manager cannot be reached now. */
export async function uninstall(configPath: string): Promise<void> {
  await stop(configPath);
  for (const word of ["forward", "prune"] as const) {
    const job = jobFor(word, configPath);
    if (isInstalled(job)) await manager.uninstall(job);
  }
}
