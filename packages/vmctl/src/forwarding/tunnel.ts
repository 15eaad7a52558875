import { spawn } from "node:child_process";
import { Failure, shellLine, t, toFailure } from "@paddock/cli";
import { traceEnd, traceStart } from "@paddock/machines";
import type { Address } from "../config/types.ts";
import type { Handle } from "../machine.ts";
import { showAddress } from "./rules.ts";

/** A TCP address, or the absolute path of a UNIX socket. */
export type End = Address | string;

export interface Tunnel {
  listensIn: "vm" | "host";
  vm: End;
  host: End;
}

export interface OpenTunnels {
  /** Gives the cause, once they have ended in any way. */
  ended: Promise<string>;
  close(): void;
}

const MOST_ERRORS = 4096;
const OPENING_MS = 120_000;
const READY = "vmctl-tunnel";

// It ends with its input, so no tunnel outlives vmctl, even a killed one. And it keeps writing, so that a restored
// guest finds its old connection dead and frees the ports. sshd leaves its sockets behind, and cannot bind them again.
const HOLD = `trap 'rm -f -- "$@"' EXIT; while echo ${READY}; do read -rt 2; (($? > 128)) || exit; done`;

// Without ExitOnForwardFailure, ssh carries on with a port that it could not open.
// With SHLVL, a container's bash leaves out .bashrc, which would run while no command attends the shares.
const OPTIONS = ["ExitOnForwardFailure=yes", "SetEnv=SHLVL=1", "ServerAliveInterval=10", "ServerAliveCountMax=3"];

function wordFor(end: End): string {
  if (typeof end !== "string") return showAddress(end);
  // ssh would put a variable's value there, and has no escape for it.
  if (end.includes("${")) throw new Failure(end, t`ssh cannot forward a socket with this path`);
  return end.replace(/[\\:[]/g, "\\$&").replaceAll("%", "%%");
}

export const tunnelOptions = ({ listensIn, vm, host }: Tunnel): string[] =>
  listensIn === "vm" ? ["-R", `${wordFor(vm)}:${wordFor(host)}`] : ["-L", `${wordFor(host)}:${wordFor(vm)}`];

/** The cause of an end, from what ssh said. Its lines on single connections that failed are no cause. */
function causeIn(errors: string): string {
  const inGuest = /remote port forwarding failed for listen \w+ (.*?)\r?$/m.exec(errors)?.[1];
  if (inGuest) return t`the VM cannot listen at ${inGuest}: it is in use, or it is a port below 1024`;
  const [, address, problem] = /^bind (\S+): (.*?)\r?$/m.exec(errors) ?? [];
  if (address && problem) return t`the host cannot listen at ${address.replace(/^\[([\d.]+)\]/, "$1")}: ${problem}`;
  const lines = errors.split(/[\r\n]+/).filter((line) => line && !/^(channel \d+|connect_to|connect )/.test(line));
  return lines.slice(-3).join("; ").slice(-300) || t`the connection to the VM ended`;
}

/** Opens tunnels on one connection of their own, and returns once all of them listen. If one cannot, none does. */
export async function openTunnels(
  { vm, driver }: Handle,
  tunnels: readonly Tunnel[],
  signal?: AbortSignal,
): Promise<OpenTunnels> {
  const sockets = tunnels.flatMap(({ listensIn, vm }) => (listensIn === "vm" && typeof vm === "string" ? [vm] : []));
  const options = ["-T", ...OPTIONS.flatMap((option) => ["-o", option]), ...tunnels.flatMap(tunnelOptions)];
  const invocation = await driver.ssh(vm.name, options, [shellLine(["exec", "bash", "-c", HOLD, READY, ...sockets])]);
  const [program = "", ...args] = invocation.argv;
  const started = traceStart(invocation);
  // In a session of its own, it does not get the Ctrl-C that is meant for an agent.
  const child = spawn(program, args, { env: { ...process.env, ...invocation.env }, detached: true });
  child.stdin.on("error", () => {});
  let errors = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    errors = (errors + text).slice(-MOST_ERRORS);
  });

  function close(): void {
    child.kill();
    // The program that leads to a container's sshd may hold these open.
    for (const stream of child.stdio) stream?.destroy();
  }
  const timer = setTimeout(close, OPENING_MS);
  signal?.addEventListener("abort", close);
  if (signal?.aborted) close();

  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(toFailure(error).message));
    child.on("exit", () => setTimeout(close, 500).unref());
    child.on("close", (code) => {
      traceEnd(invocation, started, code ?? 255, [errors]);
      resolve(causeIn(errors));
    });
  }).finally(() => invocation.cleanUp?.());

  // The guest answers in order, so the command runs only after every port has been granted.
  const isReady = new Promise<undefined>((resolve) => child.stdout.on("data", () => resolve(undefined)));
  const cause = await Promise.race([isReady, ended]).finally(() => clearTimeout(timer));
  if (cause !== undefined) throw new Failure(vm.name, cause);
  return { ended, close };
}
