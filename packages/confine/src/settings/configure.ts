import { existsSync, lstatSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { optionsFileOf } from "@paddock/agents";
import { readAllowed } from "@paddock/bridges";
import { UsageError } from "@paddock/cli";
import { MISSING, unless, userPath } from "@paddock/sys";
import type { Host } from "../host.ts";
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

const isThere = (path: string) => unless(MISSING, () => lstatSync(path, { throwIfNoEntry: false }));

/** The file, or else what is plainly meant to be it: one that is named .yml, or a broken link to its folder. */
function meantAs(path: string): string | undefined {
  const folder = dirname(path);
  if (!existsSync(folder)) return isThere(folder) && folder;
  return [path, path.replace(/yaml$/, "yml")].find(isThere);
}

/** The layers `before`, and then that of one more file of the user's, if it is there. */
export async function withUsersFile(usual: string, host: Host, before: Layer[] = []): Promise<Layer[]> {
  const path = meantAs(usual);
  return path ? [...before, (await load()).readUsersFile(path, host, before)] : before;
}

export async function findConfigs(typed: Request, place: Workplace, host: Host): Promise<Configs> {
  const own = await withUsersFile(usersConfig(), host);
  const opened = { ...typed.paths };
  for (const key of ["write", "read"] as const) opened[key] = [...opened[key], ...own.flatMap((layer) => layer[key])];
  const request = { ...withProfile(host, { ...typed, paths: opened }), paths: typed.paths };
  // A fork's own copy is the sandbox's to write, so it is the source's that counts.
  const path = meantAs(join(place.source, ".confine.yaml"));
  return {
    request,
    users: request.profile ? await withUsersFile(optionsFileOf(request.profile), host, own) : own,
    project: path ? { path, root: place.source } : undefined,
  };
}

/** A default that is meant for agents does not stop other commands. */
function forOtherCommand(request: Request): Request {
  const { typed, net, command } = request;
  if (typed.net.length > 0 && net !== "open" && net.includes("agent")) {
    const problem = `${basename(command[0] ?? "")} is no known agent, so its hosts are not known`;
    throw new UsageError("--net agent", problem, "name the hosts with --net, or use --net none");
  }
  return { ...request, net: net === "open" ? net : net.filter((word) => word !== "agent"), isYolo: typed.yolo };
}

/** The request with all that config files add. */
export async function configure(configs: Configs, host: Host): Promise<Request> {
  const { request: typed, users, project } = configs;
  const configured = users.length > 0 || project ? await (await load()).withConfigFiles(configs, host) : typed;
  const locked = configured.isLockdown ? lockedDown(configured) : configured;
  const request = agentOfRun(locked) ? locked : forOtherCommand(locked);
  // A mistyped word should not cost the hooks, a fork and its setup first.
  readAllowed(request.bridges, request.bridgeSettings);
  if (request.net !== "open" || request.ports.length > 0) (await import("../network/reach.ts")).waysOf(request, {});
  return request;
}
