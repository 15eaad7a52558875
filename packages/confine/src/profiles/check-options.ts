import { existsSync } from "node:fs";
import { readHost } from "../host.ts";
import { usersConfig } from "../settings/configure.ts";
import { readUsersFile } from "../settings/load.ts";

/** Throws unless a run would take the file, or `text` in its place, as a profile's options. */
export function checkOptions(path: string, text?: string): void {
  const host = readHost();
  readUsersFile(path, host, existsSync(usersConfig()) ? [readUsersFile(usersConfig(), host, [])] : [], text);
}
