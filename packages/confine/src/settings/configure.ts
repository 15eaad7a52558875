import { existsSync } from "node:fs";
import { join } from "node:path";
import { agentOf } from "@paddock/agents";
import { userPath } from "@paddock/sys";
import type { Host } from "../host.ts";
import { withoutAgent } from "../net-words.ts";
import type { Request } from "../request.ts";
import type { Workplace } from "../workplace.ts";
import { lockedDown } from "./lockdown.ts";

/** The config files that exist. */
export interface ConfigFiles {
  /** The user's config, then the profile's. */
  users: string[];
  project: { path: string; root: string } | undefined;
}

export const usersConfig = (): string => userPath("CONFIG", "confine", "config.yaml");

export function configFilesOf(_request: Request, place: Workplace): ConfigFiles {
  // A fork's own copy is the sandbox's to write, so it is the source's that counts.
  const path = join(place.source, ".confine.yaml");
  return {
    users: [usersConfig()].filter((path) => existsSync(path)),
    project: existsSync(path) ? { path, root: place.source } : undefined,
  };
}

/** The request with all that config files add. Where there is none, nothing is loaded. */
export async function configure(typed: Request, place: Workplace, host: Host): Promise<Request> {
  const files = configFilesOf(typed, place);
  const hasFiles = files.users.length > 0 || files.project;
  const configured = hasFiles ? await (await import("./load.ts")).withConfigFiles(typed, files, host) : typed;
  const request = configured.isLockdown ? lockedDown(configured) : configured;
  if (agentOf(request.command)) return request;
  // A default that is meant for agents does not stop other commands.
  return {
    ...request,
    net: typed.typed.net.length > 0 ? request.net : withoutAgent(request.net),
    isYolo: typed.isYolo,
  };
}
