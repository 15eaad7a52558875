import { existsSync } from "node:fs";
import { join } from "node:path";
import { optionsFileOf } from "@paddock/agents";
import { userPath } from "@paddock/sys";
import type { Host } from "../host.ts";
import { withoutAgent } from "../net-words.ts";
import { agentOfRun, withProfile } from "../profiles/chosen.ts";
import type { Request } from "../request.ts";
import type { Workplace } from "../workplace.ts";
import type { Layer } from "./layer.ts";
import { lockedDown } from "./lockdown.ts";

/** The config files that have a say in a run. */
export interface Configs {
  /** The command line's request, with its profile. */
  request: Request;
  /** The user's config, then the profile's. */
  users: Layer[];
  project: { path: string; root: string } | undefined;
}

export const usersConfig = (): string => userPath("CONFIG", "confine", "config.yaml");

// Where there is no file, no parser is loaded.
const load = () => import("./load.ts");

export async function findConfigs(typed: Request, place: Workplace, host: Host): Promise<Configs> {
  const read = async (path: string, before: Layer[]) =>
    existsSync(path) ? (await load()).readUsersFiles([path], host, before) : before;
  const own = await read(usersConfig(), []);
  const opened = { ...typed.paths };
  for (const key of ["write", "read"] as const) opened[key] = [...opened[key], ...own.flatMap((layer) => layer[key])];
  const request = { ...withProfile(host, { ...typed, paths: opened }), paths: typed.paths };
  // A fork's own copy is the sandbox's to write, so it is the source's that counts.
  const path = join(place.source, ".confine.yaml");
  return {
    request,
    users: request.profile ? await read(optionsFileOf(request.profile), own) : own,
    project: existsSync(path) ? { path, root: place.source } : undefined,
  };
}

/** The request with all that config files add. */
export async function configure(configs: Configs, host: Host): Promise<Request> {
  const { request: typed, users, project } = configs;
  const configured = users.length > 0 || project ? await (await load()).withConfigFiles(configs, host) : typed;
  const request = configured.isLockdown ? lockedDown(configured) : configured;
  if (agentOfRun(request)) return request;
  // A default that is meant for agents does not stop other commands.
  return {
    ...request,
    net: typed.typed.net.length > 0 ? request.net : withoutAgent(request.net),
    isYolo: typed.isYolo,
  };
}
