import { join } from "node:path";
import { AGENTS, agentOf, configFolderOf, withInstructions } from "@paddock/agents";
import { findRepository } from "@paddock/gitdir";
import type { Target } from "@paddock/planted";
import { type Policy, type Rule, systemRules } from "@paddock/sandbox";
import { isWithin, pathKey } from "@paddock/sys";
import { type Grant, refuseOwnFolders, refuseSteered, resolveGrants } from "./grants.ts";
import { chooseFurnishings } from "./home/furnishings.ts";
import { gitSettings } from "./home/git-identity.ts";
import type { Furnishings } from "./home/layout.ts";
import { registrySettings } from "./home/registries.ts";
import { absolute, type Host } from "./host.ts";
import { instructions } from "./instructions.ts";
import type { Request } from "./request.ts";
import { findToolchains } from "./toolchains/find.ts";
import { Openings } from "./toolchains/openings.ts";
import { chooseVariables } from "./variables.ts";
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

/** Where the user's own certificate authorities are named. */
const CERTIFICATE_VARIABLE =
  /^(NODE_EXTRA_CA_CERTS|(NIX_)?SSL_CERT_(FILE|DIR)|\w+_(CA_BUNDLE|CAINFO|CA_CERTS)|npm_config_cafile|(PIP|DENO)_CERT)$/i;

function targetsOf(place: Workplace, grants: readonly Grant[]): Target[] {
  const all = [
    ...place.rules.map((rule) => ({ ...rule, isFolder: true, isFork: place.isFork })),
    ...grants.map((grant) => ({ ...grant, isFork: false })),
  ].filter(({ access }) => access === "write");
  const isCovered = (path: string, at: number) =>
    all.some((other, index) => isWithin(path, other.path) && (other.path !== path || index < at));
  return all
    .filter(({ path }, at) => !isCovered(path, at))
    .map(({ path, isFolder, isFork }) => ({ path, isFolder, isFork }));
}

/** Of several rules for one path the last decides, and a path that is both readable and writable is writable. */
const byStrength = (rules: readonly Rule[]): Rule[] =>
  rules
    .map(({ path, access, reason }) => ({ path, access, reason }))
    .sort((a, b) => Number(a.access === "write") - Number(b.access === "write"));

export function makePlan(host: Host, request: Request, place: Workplace): Plan {
  const configFolders = AGENTS.map((agent) => configFolderOf(agent, host.home, host.env));
  const grants = resolveGrants(host, request.paths, configFolders);
  const targets = targetsOf(place, grants);
  const cache = join(host.caches, pathKey(place.source));
  const writable = [...targets.map(({ path }) => path), host.state, host.caches, place.home];
  for (const grant of grants) refuseSteered(grant, writable);
  for (const rule of [...place.rules, ...grants]) refuseOwnFolders(rule, [host.state, host.caches, ...place.own]);

  const system = systemRules();
  const systemPaths = system.rules.filter(({ access }) => access === "read").map(({ path }) => path);
  const openings = new Openings(systemPaths, [...writable, place.source], host.realHome);
  const toolchains = findToolchains(host, openings, request.command[0] ?? "");
  const settings = new Map([...gitSettings(findRepository(place.source)?.gitDir), ...registrySettings(host)]);
  const certificates = [
    ...Object.keys(host.env).flatMap((name) => (CERTIFICATE_VARIABLE.test(name) && host.env[name]) || []),
    ...[...settings.values()].flatMap((file) => file.certificates),
  ];
  for (const path of new Set(certificates)) openings.open(absolute(host, path), "the user's certificate authorities");

  const agent = agentOf(request.command);
  const present = AGENTS.filter(
    (known, at) => known === agent || grants.some(({ named }) => named === configFolders[at]),
  );
  const { env, dropped } = chooseVariables({
    host: { ...host.env, PATH: [host.env.PATH ?? "/usr/bin:/bin", `${place.home}/.local/bin`].join(":") },
    named: request.variables,
    agent,
    fixed: Object.assign(
      { HOME: place.home, PWD: place.cwd, CONFINE: place.folder, UV_LINK_MODE: "copy" },
      ...present.map(({ env }) => env),
    ),
    granted: grants.flatMap(({ named, path }) => [named, path]),
    places: AGENTS.map(({ configVariable }) => configVariable),
    source: place.source,
    folder: place.folder,
  });

  // What git only needs to read may lie in a folder that the user lets the command change.
  const needed = place.rules.filter(
    ({ path, access }) => access === "write" || !targets.some((top) => isWithin(path, top.path)),
  );
  const own: Rule[] = [
    { path: place.home, access: "write", reason: "the sandbox's home" },
    { path: cache, access: "write", reason: "the project's caches" },
  ];
  const policy: Policy = {
    rules: [...system.rules, ...byStrength([...openings.rules, ...grants, ...needed, ...own])],
    links: [
      ...new Map(
        [system, openings, ...grants].flatMap(({ links }) => links.map((link) => [link.path, link] as const)),
      ).values(),
    ],
    env,
    cwd: place.cwd,
    command: agent ? withInstructions(agent, request.command, instructions(place, grants)) : request.command,
  };
  const furnishings = chooseFurnishings({ host, place, grants, cache, toolchains, settings });
  return { place, policy, grants, targets, cache, furnishings, dropped };
}
