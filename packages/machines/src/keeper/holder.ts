// A process that outlives its starter inherits a lock. So it runs exactly while the lock is held, however it ends.
import { closeSync, ftruncateSync, openSync, readFileSync, writeSync } from "node:fs";
import { isMac, tryLock, unless } from "@paddock/sys";
import type { Invocation } from "../driver.ts";
import { runProgram } from "../programs.ts";
import { traceStart } from "../trace.ts";

export const pause = (milliseconds: number): Promise<void> => new Promise((wake) => setTimeout(wake, milliseconds));

/** In milliseconds, on a clock that nobody sets. */
export const uptime = (): number => process.uptime() * 1000;

export function isHeld(lock: string): boolean {
  const fd = unless(["ENOENT"], () => openSync(lock, "r"));
  if (fd === undefined) return false;
  try {
    return !tryLock(fd, "shared");
  } finally {
    closeSync(fd);
  }
}

/** Starts a program in a session of its own, unless the lock has a holder. What it prints goes to `log`. */
export async function startHolder(lock: string, log: string, invocation: Invocation): Promise<void> {
  const { spawn }: typeof import("node:child_process") = require("node:child_process");
  const fd = openSync(lock, "a", 0o600);
  try {
    while (!tryLock(fd, "exclusive")) {
      if (isHeld(lock)) return;
      await pause(2);
    }
    traceStart(invocation);
    const [program = "", ...args] = invocation.argv;
    const output = openSync(log, "w", 0o600);
    const env = { ...process.env, ...invocation.env };
    const child = spawn(program, args, { cwd: "/", env, detached: true, stdio: ["ignore", output, output, fd] });
    closeSync(output);
    ftruncateSync(fd);
    writeSync(fd, `${child.pid}\n`);
    child.unref();
    await new Promise((started, failed) => child.on("spawn", started).on("error", failed));
  } finally {
    closeSync(fd);
  }
}

/** Whether the holder has ended within the time. */
export async function hasEnded(lock: string, milliseconds: number): Promise<boolean> {
  for (const end = uptime() + milliseconds; isHeld(lock); await pause(20)) {
    if (uptime() > end) return false;
  }
  return true;
}

async function commandLine(pid: number): Promise<string> {
  if (isMac) return (await runProgram(["ps", "-ww", "-o", "args=", "-p", `${pid}`], { mayFail: true })).stdout;
  return unless(["ENOENT", "ESRCH"], () => readFileSync(`/proc/${pid}/cmdline`, "utf8")) ?? "";
}

/** Kills the holder. The number in the file may be another process's by now, so `mark` must be among its arguments. */
export async function killHolder(lock: string, mark: string): Promise<boolean> {
  if (!isHeld(lock)) return true;
  const pid = Number(readFileSync(lock, "utf8"));
  if (pid > 1 && (await commandLine(pid)).includes(mark)) unless(["ESRCH"], () => process.kill(pid, "SIGKILL"));
  return hasEnded(lock, 30_000);
}
