import { basename, join } from "node:path";
import { guardSwitch, type Switch } from "@paddock/agents";
import { notice } from "@paddock/cli";
import { Folder, toBytePath } from "@paddock/sys";
import { readSmall } from "../home/layout.ts";
import type { Plan } from "../plan.ts";

const readerIn = (path: string) => (name: string) => Folder.with(path, (top) => readSmall(top, toBytePath(name)));

/** Wires the plan's guard into its agent, and says where that will not be as the user expects. */
export function wireGuard({ guard, agent, start, profile, policy }: Plan, folder: string): Switch[] {
  if (!guard || !agent || !start) return [];
  const [name = "", ...args] = guard.words;
  const wired = guardSwitch(agent, {
    // The sandbox's own PATH must not supply a guard that the host lacks.
    guard: [guard.path ?? join(folder, "missing", basename(name)), ...args],
    node: process.execPath,
    folder,
    command: start.command,
    env: start.options.env,
    stored: profile && { profile: readerIn(profile.home), project: readerIn(policy.cwd) },
  });
  if (!wired) {
    const step = agent.guard ? [`it takes one in a new profile: confine --new-profile NAME ${agent.name}`] : [];
    notice(`${agent.name} takes no hook for its commands, so the guard does not see them`, ...step);
  } else if (!guard.path) {
    notice(`${name}: the guard is missing, so every command is blocked`, "install it, or use --no-guard");
  }
  return wired ? [wired] : [];
}
