import type { SpawnOptions } from "node:child_process";
import { constants } from "node:os";
import { isMac, native } from "@paddock/sys";
import type { Ending } from "./ending.ts";
import { Failure, toFailure } from "./failure.ts";
import { t } from "./language.ts";
import { isTerminal } from "./output.ts";

const RELAYED = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"] as const;

const waitid = native("int waitid(int, int, void *, int)");
const tcgetpgrp = native("int tcgetpgrp(int)");
const getpgrp = native("int getpgrp()");
const [P_PID, WNOHANG, WSTOPPED] = [1, 1, isMac ? 8 : 2];

export const isInForeground = (): boolean => [0, 1, 2].some((fd) => tcgetpgrp(fd) === getpgrp());

function hasStopped(pid: number): boolean {
  const info = new Int32Array(32);
  return waitid(P_PID, pid, info, WSTOPPED | WNOHANG) === 0 && info[0] !== 0;
}

/**
 * Runs a command on this process's terminal, passing on signals, so that the two look like one job to the shell.
 * `cleanUp` runs once the command has ended, while those signals still cannot end this process.
 */
export function runChild(
  [program = "", ...args]: string[],
  options: SpawnOptions = {},
  cleanUp = () => {},
): Promise<Ending> {
  const { spawn }: typeof import("node:child_process") = require("node:child_process");
  function relay(signal: NodeJS.Signals): void {
    // The keyboard's signals have reached the command already, and many agents quit on a second Ctrl-C.
    if (!(["SIGINT", "SIGQUIT"].includes(signal) && isInForeground())) child.kill(signal);
  }
  // A program that suspends only itself would leave the shell waiting for this one.
  function stopAlong(): void {
    if (![0, 1, 2].some(isTerminal) || !child.pid || !hasStopped(child.pid)) return;
    process.kill(process.pid, "SIGTSTP");
    child.kill("SIGCONT");
  }
  for (const signal of RELAYED) process.on(signal, relay);
  process.on("SIGCHLD", stopAlong);
  const child = spawn(program, args, { stdio: "inherit", ...options });
  return new Promise<Ending>((resolve, reject) => {
    child.on("exit", (code, signal) => resolve(signal ? { signal: constants.signals[signal] } : { code: code ?? 0 }));
    child.on("error", (error: NodeJS.ErrnoException) => {
      if (child.pid) return;
      const isAbsent = error.code === "ENOENT";
      reject(
        new Failure(
          program,
          isAbsent ? t`command not found` : toFailure(error).problem,
          undefined,
          isAbsent ? 127 : 126,
        ),
      );
    });
  })
    .finally(cleanUp)
    .finally(() => {
      for (const signal of RELAYED) process.off(signal, relay);
      process.off("SIGCHLD", stopAlong);
    });
}
