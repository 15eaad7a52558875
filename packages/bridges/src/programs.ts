import { type ChildProcess, spawn } from "node:child_process";
import { appendFileSync, closeSync, constants, mkdirSync, openSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { Failure, printable, t } from "@paddock/cli";
import { isProgram, isWithin, resolveLinks } from "@paddock/sys";
import { bridgePath } from "./folders.ts";
import type { Desk } from "./options.ts";

const LARGEST_LOG = 2 ** 20;

export const logPath = (): string => bridgePath("log");

function openLog(): number {
  mkdirSync(bridgePath(), { recursive: true, mode: 0o700 });
  const isFull = (statSync(logPath(), { throwIfNoEntry: false })?.size ?? 0) > LARGEST_LOG;
  const { O_WRONLY, O_CREAT, O_APPEND, O_TRUNC } = constants;
  return openSync(logPath(), O_WRONLY | O_CREAT | O_APPEND | (isFull ? O_TRUNC : 0), 0o600);
}

export function log(line: string): void {
  try {
    const fd = openLog();
    appendFileSync(fd, `${new Date().toISOString()} ${printable(line.slice(0, 2000))}\n`);
    closeSync(fd);
  } catch {
    // A full disk is no reason to end a run, and the screen is the agent's.
  }
}

/** Whether a sandbox could have chosen what a path leads to. */
export function isSteerable({ writable = [] }: Desk, path: string): boolean {
  const found = resolveLinks(path);
  return [found, ...found.links].some((step) => writable.some((folder) => isWithin(step.path, folder)));
}

const trustedPath = (desk: Desk): string[] =>
  (process.env.PATH ?? "/usr/bin:/bin")
    .split(":")
    .filter((entry) => isAbsolute(entry) && !entry.includes("/node_modules/") && !isSteerable(desk, entry));

/** The first of some programs that the host has, outside what the sandbox can write. */
export function findTrustedProgram(desk: Desk, ...names: string[]): string | undefined {
  const folders = trustedPath(desk);
  return names
    .flatMap((name) => (isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name))))
    .find((path) => isProgram(path) && !isSteerable(desk, path));
}

export interface Start {
  stdin?: "pipe";
  stdout?: "pipe";
  stderr?: "pipe";
  env?: Record<string, string>;
  /** Whether it ends with this process, even a killed one, and takes all that it has started along. */
  isTied?: boolean;
}

/** A shell beside the program ends their process group once descriptor 3 closes. */
const TIED = '(read _ <&3; kill 0) </dev/null >/dev/null 2>&1 & exec "$@" 3<&-';

/** Starts a host program in a session of its own, away from the terminal. What is not piped goes to the log. */
export function startProgram(desk: Desk, [name = "", ...args]: readonly string[], how: Start = {}): ChildProcess {
  const program = findTrustedProgram(desk, name);
  if (!program) throw new Failure(name, t`is not installed on the host`);
  const noise = openLog();
  try {
    const [first, rest] = how.isTied ? ["/bin/sh", ["-c", TIED, "sh", program, ...args]] : [program, args];
    const child = spawn(first, rest, {
      cwd: "/",
      detached: true,
      env: { ...process.env, PATH: trustedPath(desk).join(":"), ...how.env },
      stdio: [how.stdin ?? "ignore", how.stdout ?? noise, how.stderr ?? noise, how.isTied ? "pipe" : "ignore"],
    });
    child.on("exit", () => child.stdio[3]?.destroy());
    child.on("error", (error) => log(`${name}: ${error.message}`));
    child.stdin?.on("error", () => {});
    return child;
  } finally {
    closeSync(noise);
  }
}

/** Its status, which is not 0 after a signal or where it never started. */
export const exitOf = (child: ChildProcess): Promise<number> =>
  new Promise((resolve) => child.on("exit", (code) => resolve(code ?? 1)).on("error", () => resolve(1)));

/** What a program prints, or undefined where it fails. It is ended once it passes `limit` bytes or its time. */
export async function outputOf(desk: Desk, argv: readonly string[], limit = 2 ** 20): Promise<Buffer | undefined> {
  const child = startProgram(desk, argv, { stdout: "pipe", isTied: true });
  const timer = setTimeout(() => child.kill("SIGKILL"), 30_000).unref();
  const status = exitOf(child);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of child.stdout ?? []) {
    size += chunk.length;
    chunks.push(chunk);
    if (size <= limit) continue;
    child.kill("SIGKILL");
    throw new Failure(argv[0] ?? "", t`gives more than ${limit / 2 ** 20} MiB`);
  }
  return (await status.finally(() => clearTimeout(timer))) === 0 ? Buffer.concat(chunks) : undefined;
}
