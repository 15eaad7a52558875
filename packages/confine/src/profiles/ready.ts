import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Agent, holdProfile, openProfile, pathOf, startOf, textFile } from "@paddock/agents";
import { Failure } from "@paddock/cli";
import type { Policy } from "@paddock/sandbox";
import { Folder, makeFolders, pathKey, toBytePath, unless } from "@paddock/sys";
import { putVersion } from "@paddock/tree";
import { readSmall } from "../home/layout.ts";
import type { Host } from "../host.ts";
import type { Plan } from "../plan.ts";
import type { Request } from "../request.ts";
import { makeDefaultProfile, userPathsOf } from "./default.ts";
import { passOnTrust } from "./trust.ts";

/** An agent that is not installed should not get a profile. */
function requireProgram({ command: [name = ""], env, cwd }: Policy): void {
  const folders = name.includes("/") ? [""] : (env.PATH ?? "").split(":");
  if (!folders.some((folder) => existsSync(resolve(cwd, folder, name))))
    throw new Failure(name, "command not found", undefined, 127);
}

/** Makes the run's profile if it is a default one that is not there yet, and marks it as in use until it is closed. */
export function takeProfile({ profile, agent, policy, readUserFile }: Plan, host: Host): Folder | undefined {
  if (!profile || !agent) return undefined;
  if (!existsSync(profile.path)) {
    requireProgram(policy);
    makeDefaultProfile(agent, host, readUserFile);
  }
  const held = holdProfile(openProfile(profile.name));
  // An earlier run may have removed a folder, and an agent does not make one through a link.
  for (const { path } of agent.folders) unless(["EEXIST"], () => makeFolders(held, `home/${toBytePath(path)}`, 0o700));
  return held;
}

/** Whether confine's instructions would take the place of the user's own. */
function wouldReplace({ profile, readUserFile }: Plan, agent: Agent, host: Host): boolean {
  const setting = agent.instructions?.replaces;
  const read = (name: string) =>
    profile
      ? Folder.with(profile.home, (home) => readSmall(home, toBytePath(name)))
      : readUserFile(pathOf(agent, name, host.home, host.env));
  return setting !== undefined && Object.keys(agent.editable).some((name) => read(name)?.includes(setting));
}

/** The plan's policy, with what only the agent's own files can decide: trust, instructions and the guard. */
export async function readyAgent(plan: Plan, request: Request, host: Host): Promise<Policy> {
  const { agent, start, policy, place, profile, readUserFile } = plan;
  if (!agent || !start) return policy;
  const { trust } = agent;
  // Runs that are given the same files share them, so there is nothing to clear up.
  const folder = join(
    host.state,
    "starts",
    pathKey(`${JSON.stringify([plan.guard, request.isYolo, process.execPath])}/${agent.name}`),
  );
  const switches = [
    ...(trust ? passOnTrust(trust, place, userPathsOf(agent, trust.file, host).map(readUserFile), profile?.home) : []),
    ...(plan.guard ? (await import("./guard.ts")).wireGuard(plan, folder) : []),
  ];
  const instructions = wouldReplace(plan, agent, host) ? undefined : start.options.instructions;
  const { command, env, files } = startOf(agent, start.command, { ...start.options, instructions, switches, folder });
  const named = request.variables
    .map((entry) => entry.replace(/=.*/s, ""))
    .filter((name) => name !== agent.overlay?.variable);
  for (const name of named) delete env[name];
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    Folder.with(folder, (all) => putVersion(all, name, textFile(text)));
  }
  const rules =
    Object.keys(files).length > 0
      ? [{ path: folder, access: "read", reason: "the agent's settings and hooks for this run" } as const]
      : [];
  return { ...policy, command, env: { ...policy.env, ...env }, rules: [...policy.rules, ...rules] };
}
