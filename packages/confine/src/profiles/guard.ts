import { basename, join } from "node:path";
import { type Agent, guardSwitch, type Switch } from "@paddock/agents";
import { notice } from "@paddock/cli";
import type { Plan } from "../plan.ts";

/** Wires the guard into an agent, and says where that will not be as the user expects. */
export function wireGuard(
  { path, words }: NonNullable<Plan["guard"]>,
  agent: Agent,
  { command, options }: NonNullable<Plan["start"]>,
  folder: string,
): Switch[] {
  const [name = "", ...args] = words;
  // The sandbox's own PATH must not supply a guard that the host lacks.
  const guard = [path ?? join(folder, "missing", basename(name)), ...args];
  const wired = guardSwitch(agent, { guard, node: process.execPath, folder, command, env: options.env });
  if (!wired) notice(`${agent.name} takes no hook for its commands, so the guard does not see them`);
  else if (!path) notice(`${name}: the guard is missing, so every command is blocked`, "install it, or use --no-guard");
  return wired ? [wired] : [];
}
