import { statSync } from "node:fs";
import { join } from "node:path";
import { agentOf, allAgents, configFolderOf, quietVariables, startOf } from "@paddock/agents";
import { findRepository } from "@paddock/gitdir";
import type { Target } from "@paddock/planted";
import { type Policy, type Rule, systemRules } from "@paddock/sandbox";
import { isWithin, pathKey } from "@paddock/sys";
import { type Grant, refuseOwnFolders, refuseSteered, resolveGrants } from "./grants.ts";
import { chooseFurnishings } from "./home/furnishings.ts";
import { gitSettings } from "./home/git-identity.ts";
import type { Furnishings } from "./home/layout.ts";
import { registrySettings } from "./home/registries.ts";
import { userFileReader } from "./home/user-files.ts";
import type { Host } from "./host.ts";
import { instructions } from "./instructions.ts";
import type { Request } from "./request.ts";
import { openCertificates } from "./toolchains/certificates.ts";
import { findToolchains } from "./toolchains/find.ts";
import { Openings } from "./toolchains/openings.ts";
import { chooseVariables, movedInto, type Variables } from "./variables.ts";
import type { Workplace } from "./workplace.ts";

/** All that a run needs, decided before anything is done. */
export interface Plan {
  place: Workplace;
  policy: Policy;
  grants: Grant[];
  /** What is writable of the user's, with none inside another. */
  targets: Target[];
  cache: string;
  furnishings: Furnishings;
  /** Why each variable was dropped, by name. */
  dropped: Map<string, string>;
}

function targetsOf(place: Workplace, grants: readonly Grant[]): Target[] {
  const all = [
    ...place.rules.map((rule) => ({ ...rule, isFolder: true, isFork: place.isFork })),
    ...grants.map((grant) => ({ ...grant, isFork: false })),
  ].filter(({ access }) => access === "write");
  const isCovered = (path: string, at: number) =>
    all.some((other, index) => isWithin(path, other.path) && (other.path !== path || index < at));
  return all
    .filter(({ path }, at) => !isCovered(path, at))
    .map(({ path, isFolder, isFork }) => ({ path, isFolder, isFork, history: isFork ? place.history : undefined }));
}

/** Of several rules for one path the last decides, and a path that is both readable and writable is writable. */
const byStrength = (rules: readonly Rule[]): Rule[] =>
  rules
    .map(({ path, access, reason }) => ({ path, access, reason }))
    .sort((a, b) => Number(a.access === "write") - Number(b.access === "write"));

/** A project under /usr/src, or a home under /usr/home, is the user's and not the system's. */
function closedInSystem(host: Host, place: Workplace, grants: readonly Grant[], system: readonly string[]): Rule[] {
  const isInSystem = (path: string) => system.some((folder) => path.startsWith(`${folder}/`));
  const isOwnHome =
    isInSystem(host.realHome) && statSync(host.realHome, { throwIfNoEntry: false })?.uid === process.geteuid?.();
  return [...(isOwnHome ? [host.realHome] : []), place.source, ...place.own]
    .filter((path) => isInSystem(path) && ![...grants, ...place.rules].some((rule) => isWithin(path, rule.path)))
    .map((path) => ({ path, access: "hidden", reason: "the user's own, though it lies in the system" }));
}

function environmentOf(host: Host, request: Request, place: Workplace, grants: readonly Grant[]): Variables {
  const agent = agentOf(request.command);
  const fixed = { HOME: place.home, PWD: place.cwd, CONFINE: place.folder, UV_LINK_MODE: "copy" };
  // With its config folder open, an agent may also be started from a shell or a script.
  for (const known of allAgents()) {
    const folder = configFolderOf(known, host.home, host.env);
    if (known === agent || grants.some(({ named }) => named === folder)) Object.assign(fixed, quietVariables(known));
  }
  return chooseVariables({
    host: { ...host.env, PATH: `${host.env.PATH ?? "/usr/bin:/bin"}:${place.home}/.local/bin` },
    named: request.variables,
    agent,
    fixed,
    granted: grants.flatMap(({ named, path }) => [named, path]),
    places: allAgents().flatMap(({ folders }) => folders.flatMap(({ variable }) => variable ?? [])),
    source: place.source,
    folder: place.folder,
  });
}

export function makePlan(host: Host, request: Request, place: Workplace): Plan {
  const configFolders = allAgents().map((agent) => configFolderOf(agent, host.home, host.env));
  const grants = resolveGrants(host, request.paths, configFolders);
  const targets = targetsOf(place, grants);
  const writable = [...targets.map(({ path }) => path), host.state, host.caches, place.home];
  for (const grant of grants) refuseSteered(grant, writable);
  for (const rule of [...place.rules, ...grants]) refuseOwnFolders(rule, [host.state, host.caches, ...place.own]);

  const system = systemRules();
  const systemPaths = system.rules.filter(({ access }) => access === "read").map(({ path }) => path);
  const closed = closedInSystem(host, place, grants, systemPaths);
  const openings = new Openings([...system.rules, ...closed], [...writable, place.source], host.realHome);
  const toolchains = findToolchains(host, openings, request.command[0] ?? "");
  const readUserFile = userFileReader(writable);
  const settings = new Map([
    ...gitSettings(findRepository(place.source)?.gitDir, readUserFile),
    ...registrySettings(host, readUserFile),
  ]);
  openCertificates(
    host,
    openings,
    [...settings.values()].flatMap((file) => file.certificates),
  );

  const cache = join(host.caches, pathKey(place.source));
  const own: Rule[] = [
    // What git only needs to read may lie in a folder that the user lets the command change.
    ...place.rules.filter(({ path, access }) => access === "write" || !targets.some((top) => isWithin(path, top.path))),
    { path: place.home, access: "write", reason: "the sandbox's home" },
    { path: cache, access: "write", reason: "the project's caches" },
  ];
  const links = [system, openings, ...grants].flatMap((found) => found.links);
  const agent = agentOf(request.command);
  const { env, dropped } = environmentOf(host, request, place, grants);
  const command = request.command.map((word, at) => (at === 0 ? movedInto(place.folder, place.source, word) : word));
  const policy: Policy = {
    rules: [...system.rules, ...closed, ...byStrength([...openings.rules, ...grants, ...own])],
    links: [...new Map(links.map((link) => [link.path, link])).values()],
    env,
    cwd: place.cwd,
    command: agent
      ? startOf(agent, command, { instructions: instructions(place, grants), folder: "" }).command
      : command,
  };
  const furnishings = chooseFurnishings({ host, place, grants, cache, toolchains, settings, readUserFile });
  return { place, policy, grants, targets, cache, furnishings, dropped };
}
