import { constants } from "node:os";
import { basename } from "node:path";
import { type Ending, Failure, OWN_FAILURE, runChild, t, toFailure } from "@paddock/cli";
import type { Invocation } from "./driver.ts";
import { traceEnd, traceStart } from "./trace.ts";

/** In MiB. A guest decides how much it prints. What is waited for only a while is no build, but an answer. */
const [MOST_OUTPUT, LONGEST_ANSWER] = [256, 4];
const INTERRUPTIONS = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"] as const;

export interface Result {
  /** As a shell gives it: 128 and its number for a signal. */
  status: number;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  input?: string | Uint8Array;
  /** Returns a result of any status. Otherwise all but 0 are a failure that quotes the program's last words. */
  mayFail?: boolean;
  /** Ends the program after so many milliseconds. */
  timeout?: number;
  /** Keeps what it prints out of the trace. */
  isSecret?: boolean;
  onOutput?(chunk: Buffer, stream: "stdout" | "stderr"): void;
}

export const statusOf = (ending: Ending): number => ("code" in ending ? ending.code : 128 + ending.signal);

/** The failure for a program that did not succeed. */
export function failureOf(subject: string, { status, stdout, stderr }: Result): Failure {
  const lastWords = (stderr.trim() || stdout.trim()).slice(-4000).split(/\s*\n/).slice(-4).join("; ").slice(-800);
  return new Failure(subject, lastWords || t`it ended with status ${status}`);
}

function collect({ argv, env }: Invocation, options: RunOptions): Promise<{ ending: Ending; result: Result }> {
  const { spawn }: typeof import("node:child_process") = require("node:child_process");
  const [program = "", ...args] = argv;
  const child = spawn(program, args, { env: { ...process.env, ...env } });
  const timer = options.timeout ? setTimeout(() => child.kill("SIGKILL"), options.timeout) : undefined;
  return new Promise<{ ending: Ending; result: Result }>((resolve, reject) => {
    const chunks = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
    const most = options.timeout ? LONGEST_ANSWER : MOST_OUTPUT;
    let size = 0;
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream]?.on("data", (chunk: Buffer) => {
        options.onOutput?.(chunk, stream);
        size += chunk.length;
        if (size <= most * 2 ** 20) return void chunks[stream].push(chunk);
        child.kill("SIGKILL");
        child[stream].destroy();
        reject(new Failure(basename(program), t`it printed more than ${most} MiB`));
      });
    }
    // A program may end without reading its input, and its status then says why.
    child.stdin?.on("error", () => {}).end(options.input);
    child.on("exit", () => {
      // What a killed program started may hold the pipes open.
      if (child.killed) for (const stream of [child.stdout, child.stderr]) stream.destroy();
    });
    child.on("error", (error: NodeJS.ErrnoException) => {
      const isAbsent = error.code === "ENOENT";
      reject(isAbsent ? new Failure(program, t`not installed`, t`run \`vmctl prepare\``) : toFailure(error));
    });
    child.on("close", (code, signal) => {
      const ending = signal ? { signal: constants.signals[signal] } : { code: code ?? 0 };
      const stdout = Buffer.concat(chunks.stdout).toString();
      const stderr = Buffer.concat(chunks.stderr).toString();
      resolve({ ending, result: { status: statusOf(ending), stdout, stderr } });
    });
  }).finally(() => clearTimeout(timer));
}

/** Runs a program of the host, and captures what it prints. */
export async function runProgram(program: Invocation | string[], options: RunOptions = {}): Promise<Result> {
  const invocation = Array.isArray(program) ? { argv: program } : program;
  const started = traceStart(invocation);
  const { ending, result } = await collect(invocation, options).finally(() => invocation.cleanUp?.());
  traceEnd(invocation, started, result.status, options.isSecret ? [] : [result.stdout, result.stderr]);
  const isCommands = (await invocation.settle?.(ending, "SIGTERM")) ?? true;
  if (!isCommands || (result.status !== 0 && !options.mayFail)) {
    throw failureOf(basename(invocation.argv[0] ?? ""), result);
  }
  return result;
}

/** Runs a program on this process's streams. For a command in a guest, it returns how that command ended. */
export async function runAttached(invocation: Invocation): Promise<Ending> {
  let interruption: NodeJS.Signals | undefined;
  const note = (signal: NodeJS.Signals): void => {
    interruption = signal;
  };
  for (const signal of INTERRUPTIONS) process.on(signal, note);
  try {
    const started = traceStart(invocation);
    const ending = await runChild(invocation.argv, { env: { ...process.env, ...invocation.env } }, invocation.cleanUp);
    traceEnd(invocation, started, statusOf(ending), []);
    if ((await invocation.settle?.(ending, interruption ?? "SIGHUP", interruption !== undefined)) ?? true)
      return ending;
    if (interruption) return { signal: constants.signals[interruption] };
    if ("signal" in ending) return ending;
    throw new Failure("", t`the connection to the machine failed`, t`see \`vmctl doctor\``, OWN_FAILURE);
  } finally {
    for (const signal of INTERRUPTIONS) process.off(signal, note);
  }
}
