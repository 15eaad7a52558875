import { statSync } from "node:fs";
import { join } from "node:path";
import { type Agent, agentOf, profilePaths, profilesFolder, type StartOptions, startOf } from "@paddock/agents";
import { findRepository } from "@paddock/gitdir";
import type { Target } from "@paddock/planted";
import { type Policy, type Rule, systemRules } from "@paddock/sandbox";
import { findProgram, isProgram, isWithin, pathKey, uniqueName } from "@paddock/sys";
import { type Grant, refuseOwnFolders, refuseSteered, resolveGrants } from "./grants.ts";
import { chooseFurnishings } from "./home/furnishings.ts";
import { gitSettings } from "./home/git-identity.ts";
import type { Furnishings } from "./home/layout.ts";
import { registrySettings } from "./home/registries.ts";
import { type ReadUserFile, userFileReader } from "./home/user-files.ts";
import { absolute, type Host } from "./host.ts";
import { agentOfRun } from "./profiles/chosen.ts";
import { agentFolders, agentStart, agentVariables, type ProfilePlace, refuseBoth } from "./profiles/start.ts";
import type { Request } from "./request.ts";
import { openCertificates } from "./toolchains/certificates.ts";
import { findToolchains } from "./toolchains/find.ts";
import { Openings } from "./toolchains/openings.ts";
import { trustedPaths } from "./trusted-paths.ts";
import { chooseVariables, movedInto } from "./variables.ts";
import type { Workplace } from "./workplace.ts";

/** All that a run needs, decided before anything is done. */
export interface Plan {
  place: Workplace;
  policy: Policy;
  grants: Grant[];
  /** What is writable of the user's, with none inside another. */
  targets: Target[];
  /** What is writable besides. */
  unwatched: string[];
  cache: string;
  /** The file that remembers what a large work folder held. */
  listing: string;
  /** Holds the home and the caches, where they are to go when the run ends. */
  passing: string | undefined;
  furnishings: Furnishings;
  /** Why each variable was dropped, by name. */
  dropped: Map<string, string>;
  agent: Agent | undefined;
  profile: ProfilePlace | undefined;
  /** Where the command is the agent itself: its command line as the user gave it, and what confine adds. */
  start: { command: string[]; options: StartOptions } | undefined;
  /** `path` is undefined for a guard that is missing. */
  guard: { words: string[]; path: string | undefined } | undefined;
  readUserFile: ReadUserFile;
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

/** Each profile has a home of its own in a workplace. Under --lockdown, home and caches are this run's alone. */
function ownFolders(host: Host, { profile, isLockdown }: Request, place: Workplace) {
  const passing = isLockdown ? join(host.state, "passing", uniqueName()) : undefined;
  if (passing) return { passing, home: join(passing, "home"), cache: join(passing, "cache") };
  return {
    passing,
    home: profile ? `${place.home}.${profile}` : place.home,
    cache: join(host.caches, pathKey(place.source)),
  };
}

function findGuard(host: Host, words: string[] | undefined): Plan["guard"] {
  const [name] = words ?? [];
  if (!words || !name) return undefined;
  return {
    words,
    path: name.includes("/") ? [absolute(host, name)].find(isProgram) : findProgram(name, host.env.PATH),
  };
}

export function makePlan(host: Host, request: Request, workplace: Workplace): Plan {
  const agent = agentOfRun(request);
  const profile = request.profile === undefined ? undefined : profilePaths(request.profile);
  const { passing, home, cache } = ownFolders(host, request, workplace);
  const place = { ...workplace, home };
  const folders = agentFolders(host);
  const grants = resolveGrants(
    host,
    request.paths,
    folders.map(({ named }) => named),
  );
  const targets = targetsOf(place, grants);
  if (agent && profile) {
    refuseBoth(host, grants, agent, profile);
    targets.push({ path: profile.home, isFolder: true, isFork: false, profileOf: agent.name });
  }
  const unwatched = [host.state, host.caches, workplace.home, home];
  const writable = [...targets.map(({ path }) => path), ...unwatched, profilesFolder()];
  for (const grant of grants) refuseSteered(grant, writable);
  const trusted = [host.state, host.caches, ...place.own, ...trustedPaths()];
  for (const rule of [...place.rules, ...grants]) refuseOwnFolders(rule, trusted);

  const system = systemRules();
  const systemPaths = system.rules.filter(({ access }) => access === "read").map(({ path }) => path);
  const closed = closedInSystem(host, place, grants, systemPaths);
  const openings = new Openings([...system.rules, ...closed], [...writable, place.source], host.realHome);
  const guard = agentOf(request.command) && findGuard(host, request.guard);
  const programs = [request.command[0] ?? "", ...(guard ? [guard.path ?? "", process.execPath] : [])];
  const toolchains = findToolchains(host, openings, programs.filter(Boolean));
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

  const own: Rule[] = [
    // What git only needs to read may lie in a folder that the user lets the command change.
    ...place.rules.filter(({ path, access }) => access === "write" || !targets.some((top) => isWithin(path, top.path))),
    { path: place.home, access: "write", reason: "the sandbox's home" },
    { path: cache, access: "write", reason: "the project's caches" },
    ...(profile ? [{ path: profile.home, access: "write", reason: `the profile ${profile.name}` } as const] : []),
  ];
  const links = [system, openings, ...grants].flatMap((found) => found.links);
  const { env, dropped } = chooseVariables({
    host: { ...host.env, PATH: `${host.env.PATH ?? "/usr/bin:/bin"}:${home}/.local/bin` },
    named: request.variables,
    agent,
    fixed: {
      HOME: home,
      PWD: place.cwd,
      CONFINE: place.folder,
      UV_LINK_MODE: "copy",
      ...agentVariables(host, grants, agent, profile),
    },
    granted: grants.flatMap(({ named, path }) => [named, path]),
    places: folders.flatMap(({ folder }) => folder.variable ?? []),
    source: place.source,
    folder: place.folder,
  });
  const start = agentStart(request, place, grants, env);
  const policy: Policy = {
    rules: [...system.rules, ...closed, ...byStrength([...openings.rules, ...grants, ...own])],
    links: [...new Map(links.map((link) => [link.path, link])).values()],
    env,
    cwd: place.cwd,
    command:
      agent && start
        ? startOf(agent, start.command, start.options).command
        : request.command.with(0, movedInto(place.folder, place.source, request.command[0] ?? "")),
  };
  const furnishings = chooseFurnishings({
    host,
    place,
    grants,
    agent,
    profile,
    cache,
    toolchains,
    settings,
    readUserFile,
  });
  return {
    place,
    policy,
    grants,
    targets,
    unwatched,
    cache,
    // It goes with the homes, and no profile can have such a name.
    listing: `${workplace.home}.+listing`,
    passing,
    furnishings,
    dropped,
    agent,
    profile,
    start,
    guard,
    readUserFile,
  };
}
