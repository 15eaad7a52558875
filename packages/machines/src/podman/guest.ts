import type { GuestCommand, Invocation } from "../driver.ts";
import { invocationOf, runInGuest, type Transport } from "../guest-command.ts";
import type { Result, RunOptions } from "../programs.ts";
import { execArguments } from "./arguments.ts";
import { containerOf, type Machine } from "./machine.ts";
import { handOverTerminfo } from "./terminfo.ts";

export function execInContainer(machine: Machine, command: GuestCommand): Invocation {
  if (command.hasTerminal) handOverTerminfo(machine.name);
  const transport: Transport = {
    argv: (words, how) => execArguments(containerOf(machine), words, how),
    ownStatuses: [125, 255],
  };
  return invocationOf(transport, { ...command, env: { ...machine.details.variables, ...command.env } });
}

/** Runs a bash script as the guest's root, also in a machine that is not finished. */
export function runScript(
  machine: Machine,
  script: string,
  args: string[] = [],
  options?: RunOptions,
): Promise<Result> {
  const command = { command: ["bash", "-c", script, "vmctl", ...args], cwd: "/", asRoot: true };
  return runInGuest({ exec: async () => execInContainer(machine, command) }, machine.name, command, options);
}
