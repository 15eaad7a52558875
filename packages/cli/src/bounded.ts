import { constants } from "node:os";
import { Failure, toFailure } from "./failure.ts";
import { t } from "./language.ts";
import { formatSize } from "./quantities.ts";

export interface Bounds {
  /** Of a failure. */
  subject: string;
  seconds: number;
  /** Of standard output. */
  bytes: number;
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
  /** The descriptor for standard error, which is otherwise dropped. */
  errors?: number;
  nextStep?: string;
}

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** What a program prints, if it succeeds within bounds. Otherwise it is killed with all that it has started. */
export function runBounded([program = "", ...args]: readonly string[], bounds: Bounds): Promise<Buffer> {
  const { spawn }: typeof import("node:child_process") = require("node:child_process");
  const { cwd, env, errors = "ignore" } = bounds;
  const child = spawn(program, args, { cwd, env, stdio: ["pipe", "pipe", errors], detached: true });
  const chunks: Buffer[] = [];
  let size = 0;
  return new Promise((resolve, reject) => {
    function settle(problem?: string, status?: number): void {
      clearTimeout(timer);
      for (const signal of ENDING_SIGNALS) process.off(signal, interrupt);
      child.removeAllListeners("close");
      child.stdout?.destroy();
      if (problem) reject(new Failure(bounds.subject, problem, status ? undefined : bounds.nextStep, status));
      else resolve(Buffer.concat(chunks));
    }
    function stop(problem: string, status?: number): void {
      try {
        if (child.pid) process.kill(-child.pid, "SIGKILL");
      } catch {
        // It has ended by itself meanwhile.
      }
      settle(problem, status);
    }
    // In a session of its own, the program does not get the keyboard's signals.
    const interrupt = (signal: NodeJS.Signals) => stop(t`was interrupted`, 128 + constants.signals[signal]);
    const timer = setTimeout(() => stop(t`gave no answer in ${bounds.seconds} seconds`), bounds.seconds * 1000);
    for (const signal of ENDING_SIGNALS) process.on(signal, interrupt);
    child.stdin?.on("error", () => {}).end(bounds.input);
    child.stdout?.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > bounds.bytes) stop(t`printed more than ${formatSize(bounds.bytes)}`);
    });
    child.on("error", (error) => settle(t`cannot be run: ${toFailure(error).problem}`));
    child.on("close", (code, signal) => settle(code === 0 ? undefined : t`ended with ${signal ?? code ?? ""}`));
  });
}
