import { existsSync, rmSync } from "node:fs";
import { shellLine } from "@paddock/cli";
import type { GuestCommand, Invocation } from "./driver.ts";
import { CARRIER, GUEST_USER, invocationOf } from "./guest-command.ts";
import { HOST_ALIAS, knownHostsOf } from "./keys.ts";
import { runProgram } from "./programs.ts";
import { socketPath } from "./socket-path.ts";

/** An address and port, or a program whose streams lead to sshd. */
export type SshRoute = { host: string; port: number } | { through: string[] };

export interface SshTarget {
  route: SshRoute;
  /** Paths: of the private key, of the pinned host key, and of the kept connection's socket. */
  key: string;
  knownHosts: string;
  control: string;
  /** More options for the kept connection, such as a forward that commands rely on. */
  keptOptions?: string[];
}

export const sshTarget = (name: string, key: string, route: SshRoute): SshTarget => ({
  route,
  key,
  knownHosts: knownHostsOf(name),
  control: socketPath(name, "ssh"),
});

const literal = (text: string): string => text.replaceAll("%", "%%");
const quotedPath = (path: string): string => `"${literal(path).replace(/["\\]/g, "\\$&")}"`;
const asOptions = (settings: Record<string, string | number>): string[] =>
  Object.entries(settings).flatMap(([name, value]) => ["-o", `${name}=${value}`]);

/** For each setting ssh keeps the first value that it is given, so `options` can change only what follows them. */
export function sshArguments(target: SshTarget, options: readonly string[], command: readonly string[] = []): string[] {
  const { route, key, knownHosts } = target;
  const fixed = asOptions({
    IdentityFile: quotedPath(key),
    IdentitiesOnly: "yes",
    IdentityAgent: "none",
    UserKnownHostsFile: quotedPath(knownHosts),
    GlobalKnownHostsFile: "/dev/null",
    HostKeyAlias: HOST_ALIAS,
    StrictHostKeyChecking: "yes",
    UpdateHostKeys: "no",
    CheckHostIP: "no",
    BatchMode: "yes",
    ForwardAgent: "no",
    ForwardX11: "no",
    ...("through" in route ? { ProxyCommand: literal(shellLine(route.through)) } : { Port: route.port }),
  });
  const usual = asOptions({
    EscapeChar: "none",
    LogLevel: "ERROR",
    ConnectTimeout: 60,
    ServerAliveInterval: 15,
    ServerAliveCountMax: 8,
    // The default adds a key exchange that takes seconds under emulation, on a link that never leaves the host.
    KexAlgorithms: "curve25519-sha256",
  });
  const destination = `${GUEST_USER}@${"host" in route ? route.host : HOST_ALIAS}`;
  return ["ssh", "-F", "/dev/null", ...fixed, ...options, ...usual, "--", destination, ...command];
}

/** ssh for words that reach the guest unchanged, on a connection that is kept for the next command. */
export function execArguments(
  target: SshTarget,
  words: readonly string[],
  { asRoot, hasTerminal }: Pick<GuestCommand, "asRoot" | "hasTerminal">,
): string[] {
  const kept = asOptions({
    ControlMaster: "auto",
    ControlPath: target.control,
    ControlPersist: "30m",
    SendEnv: CARRIER,
  });
  // Without -q, ssh ends each session on a terminal with a line of its own.
  const terminal = hasTerminal ? ["-tt", "-q"] : ["-T"];
  const line = shellLine(["exec", ...(asRoot ? ["sudo", "-n", "-H", "--"] : []), ...words]);
  return sshArguments(target, [...kept, ...(target.keptOptions ?? []), ...terminal], [line]);
}

/** `Driver.exec` for a machine that ssh reaches. */
export const execOverSsh = (target: SshTarget, command: GuestCommand): Invocation =>
  invocationOf({ argv: (words, how) => execArguments(target, words, how), ownStatuses: [255] }, command);

/** Ends the kept connection, which would hang once the guest is stopped or restored. */
export async function closeConnection(name: string): Promise<void> {
  const control = socketPath(name, "ssh");
  if (!existsSync(control)) return;
  await runProgram(["ssh", "-F", "/dev/null", "-S", control, "-O", "exit", HOST_ALIAS], {
    mayFail: true,
    timeout: 5000,
  });
  rmSync(control, { force: true });
}
