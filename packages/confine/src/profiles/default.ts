import { lstatSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import {
  type Agent,
  type Contents,
  folderPath,
  isStructured,
  pathOf,
  printSettings,
  profilePaths,
  settingsIn,
  startProfile,
  textFile,
} from "@paddock/agents";
import { nearPath, notice, someOf } from "@paddock/cli";
import { DENIED, isWithin, MISSING, resolveLinks, toBytePath, unless } from "@paddock/sys";
import { bytesVersion, isRegenerated } from "@paddock/tree";
import type { ReadUserFile } from "../home/user-files.ts";
import type { Host } from "../host.ts";
import { isNamedLikeSecret } from "../in-place/secret-files.ts";
import { entriesOf } from "../toolchains/openings.ts";
import { holdsKey, withoutKeys } from "./keys.ts";

const MAX_FILES = 5000;
const MAX_BYTES = 64 * 2 ** 20;

/** Where the user has one of an agent's files. Unless its folder is moved, an agent may keep its state beside it. */
export function userPathsOf(agent: Agent, name: string, { home, env }: Host): string[] {
  const beside =
    agent.userFiles.state?.includes(basename(name)) && dirname(name) !== "." ? [`${home}/${basename(name)}`] : [];
  return [pathOf(agent, name, home, env), ...beside];
}

/**
 * The files at and below a path. A link there or directly in it is the user's way to a dotfiles folder, and is
 * followed. A deeper one may have come with someone else's skill, and could lead to anything.
 */
function* filesAt(path: string, name: string, depth = 0): Generator<{ path: string; name: string; mode: number }> {
  const stat = unless([...MISSING, ...DENIED], () => (depth > 1 ? lstatSync(path) : statSync(path)));
  if (stat?.isFile()) yield { path, name, mode: stat.mode };
  for (const { name: entry } of stat?.isDirectory() ? entriesOf(path) : []) {
    if (!entry.startsWith(".") && !isRegenerated(entry))
      yield* filesAt(`${path}/${entry}`, `${name}/${entry}`, depth + 1);
  }
}

/** The user's settings less all that is private, with their paths into the agent's folders turned to the profile's. */
function settingsFor(agent: Agent, name: string, file: Buffer, host: Host, left: string[]): string | undefined {
  const settings = settingsIn(name, file);
  if (!settings) return undefined;
  // State holds the account, and much else that nobody has listed.
  const isState = agent.userFiles.state?.includes(name);
  const isWanted = (key: string) =>
    isState ? agent.harmlessSettings.includes(key) : !agent.privateSettings.includes(key);
  left.push(
    ...Object.keys(settings).filter(
      (key) => /^mcp/.test(key) && !isWanted(key) && Object.keys(settings[key] ?? {}).length > 0,
    ),
  );
  const { home } = profilePaths(agent.name);
  const moved = (text: string) =>
    agent.folders.reduce(
      (all, folder) => all.replaceAll(`${folderPath(folder, host.home, host.env)}/`, () => `${home}/${folder.path}/`),
      text,
    );
  const wanted = Object.fromEntries(Object.entries(settings).filter(([key]) => isWanted(key)));
  return printSettings(name, withoutKeys(wanted, moved, left, agent.harmlessSettings));
}

/** Makes an agent's default profile from the user's own settings, unless another run has just done so. */
export function makeDefaultProfile(agent: Agent, host: Host, readUserFile: ReadUserFile): void {
  const files: Contents["files"] = new Map();
  const left: string[] = [];
  const logins = agent.logins.map((name) => resolveLinks(pathOf(agent, name, host.home, host.env)).path);
  let room = MAX_BYTES;
  for (const top of [agent.promptFile, ...Object.keys(agent.editable), ...agent.extras]) {
    for (const { path, name, mode } of userPathsOf(agent, top, host).flatMap((from) => [...filesAt(from, top)])) {
      if (files.has(toBytePath(name))) continue;
      const real = resolveLinks(path).path;
      const isPrivate =
        logins.some((login) => isWithin(real, login)) ||
        isNamedLikeSecret(basename(real)) ||
        (agent.editable[name] === "mcp" && !agent.userFiles.state?.includes(name));
      const file = !isPrivate && files.size < MAX_FILES ? readUserFile(path) : undefined;
      const settings = file && name === top && isStructured(name) && settingsFor(agent, name, file, host, left);
      room -= file?.length ?? 0;
      if (settings) files.set(toBytePath(name), textFile(settings));
      else if (file && room > 0 && !(name in agent.editable && isStructured(name)) && !holdsKey(name, file)) {
        files.set(toBytePath(name), bytesVersion(0o100600 | (mode & 0o100), file));
      } else left.push(nearPath(path));
    }
  }
  const from = files.size > 0 ? ", from your settings but without your login" : "";
  if (!startProfile(agent.name, agent, { files })) return;
  notice(
    `made the profile ${agent.name}${from}`,
    ...(left.length > 0 ? [`left out, as they may hold keys: ${someOf([...new Set(left)], 8)}`] : []),
    `a login there serves every project; change it with \`confine --edit-profile ${agent.name}\``,
  );
}
