import { resolve } from "node:path";
import {
  type Agent,
  agentNamed,
  agentOf,
  allAgents,
  configFolderOf,
  findProfile,
  openProfile,
  profileName,
} from "@paddock/agents";
import { UsageError } from "@paddock/cli";
import { resolveLinks } from "@paddock/sys";
import { absolute, type Host } from "../host.ts";
import type { Request } from "../request.ts";

/** The agent of a run: its profile's, whatever the command, or else the one that the command starts. */
export function agentOfRun({ profile, command }: Pick<Request, "profile" | "command">): Agent | undefined {
  // A default profile has its agent's name, and is made at its first run.
  return profile === undefined ? agentOf(command) : agentNamed(findProfile(profile)?.agent ?? profile);
}

/** Whether the user has opened their own settings to the agent. */
function hasOwnConfig(host: Host, { paths }: Request, agent: Agent): boolean {
  const folder = resolveLinks(configFolderOf(agent, host.home, host.env)).path;
  return [...paths.write, ...paths.read].some((typed) => resolveLinks(resolve(absolute(host, typed))).path === folder);
}

function agentOfProfile(name: string): Agent {
  const profile = findProfile(name);
  if (profile) return agentNamed(profile.agent);
  return allAgents().find((agent) => agent.name === name) ?? agentNamed(openProfile(name).agent);
}

/** The request with its profile, which may be an agent's default one, and with the command that this implies. */
export function withProfile(host: Host, request: Request): Request {
  const started = agentOf(request.command);
  const chosen = request.profile ?? (started && !hasOwnConfig(host, request, started) ? started.name : undefined);
  if (chosen === undefined) return request;
  const profile = profileName(chosen);
  const agent = agentOfProfile(profile);
  if (started && started !== agent) {
    throw new UsageError(`-p ${profile}`, `is a profile for ${agent.name}, not for ${started.name}`);
  }
  const given = request.isDefaultCommand ? [] : request.command;
  const command = (given[0] ?? "-").startsWith("-") ? [agent.program, ...given] : given;
  return { ...request, profile, command, isDefaultCommand: false };
}
