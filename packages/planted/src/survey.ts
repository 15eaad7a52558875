import { readdirSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { findRepository, type Repository, repositoryAt } from "@paddock/gitdir";
import {
  type BytePath,
  DENIED,
  lastName,
  MISSING,
  parentPath,
  resolveLinks,
  toBytePath,
  toText,
  unless,
} from "@paddock/sys";
import { addProfileSpots, addProjectAgentSpots, addUserAgentSpots, agentNames } from "./agent-spots.ts";
import {
  addGitFolderSpots,
  configFilesOf,
  configuredBy,
  findGitFolders,
  HOOK_MANAGER_FILES,
  userConfigFiles,
} from "./git-spots.ts";
import type { Target } from "./record.ts";
import type { Scan } from "./scan.ts";
import { isCode, type Spot, type Spots, spotOf, spotsWithin } from "./spots.ts";

/** What is trusted before a run: the user's own settings. */
export interface Surroundings {
  home: string;
  env: NodeJS.ProcessEnv;
  /** A repository that may lie outside the watched folder and yet take code from it. */
  repository?: Repository | undefined;
}

/** Where code may be planted in a folder. Plain data. */
export interface Survey {
  spots: [BytePath, Spot][];
  /** What the configuration runs from the top of a work tree, and so from the top of any new one too. */
  inEachWorkTree: BytePath[];
  /** The work trees and git folders that there were. */
  known: BytePath[];
}

const below = (top: BytePath, path: BytePath): BytePath => (path ? `${top}/${path}` : top);

/** Adds the spots that names alone give away. Returns the work trees and the git folders. */
function addNamedSpots(spots: Spots, top: BytePath, { tree }: Scan) {
  const { gitFolders, dotGits } = findGitFolders(tree);
  const names = agentNames();
  for (const path of tree.keys()) {
    const name = lastName(path);
    if (names.has(name.toLowerCase())) addProjectAgentSpots(spots, below(top, parentPath(path)), name);
  }
  for (const path of dotGits) {
    if (!gitFolders.has(path) && !isCode(spots, below(top, path))) spots.set(below(top, path), { kind: "git-pointer" });
  }
  for (const path of gitFolders) addGitFolderSpots(spots, below(top, path));
  return { workTrees: dotGits.map(parentPath), gitFolders: [...gitFolders] };
}

const hasHooks = ({ commonDir }: Repository): boolean =>
  unless([...MISSING, ...DENIED], () => readdirSync(`${commonDir}/hooks`))?.some((name) => !name.includes(".")) ??
  false;

/** Adds what the user's configuration, and a repository's, make git read and run. Returns the relative paths. */
export function addConfiguredSpots(spots: Spots, around: Surroundings, repository?: Repository): string[] {
  const own = repository ? configFilesOf(repository) : [];
  const { files, code } = configuredBy([...userConfigFiles(around.home, around.env), ...own]);
  if (repository && (code.size > 0 || hasHooks(repository))) for (const name of HOOK_MANAGER_FILES) code.add(name);
  const runBy = own[0] && toBytePath(own[0]);
  const add = (path: string, kind: Spot["kind"]) => {
    const real = path.startsWith(`${repository?.workTree}/`) ? path : resolveLinks(path).path;
    const isInProject = !real.includes("/.git/");
    if (!spots.has(toBytePath(real))) spots.set(toBytePath(real), { kind, isInProject, ...(runBy && { runBy }) });
  };
  for (const file of files) if (!own.includes(file)) add(file, "git-config");
  for (const path of code) if (repository || isAbsolute(path)) add(resolve(repository?.workTree ?? "/", path), "code");
  return [...code].filter((path) => !isAbsolute(path));
}

/** The spots in a folder or a file before a run, when its configuration is still the user's own. */
export function surveyBefore({ path, profileOf }: Target, scan: Scan, around: Surroundings): Survey {
  const top = toBytePath(path);
  const spots: Spots = new Map();
  const names = agentNames();
  if (profileOf) addProfileSpots(spots, path, profileOf);
  else addUserAgentSpots(spots, path, around.home, around.env);
  for (let at = top; at; at = parentPath(at)) {
    if (names.has(lastName(at).toLowerCase())) addProjectAgentSpots(spots, parentPath(at), lastName(at));
  }
  const { workTrees, gitFolders } = addNamedSpots(spots, top, scan);

  const inner = workTrees.map((workTree) => repositoryAt(toText(below(top, workTree))));
  const all = [...inner, around.repository, workTrees.includes("") ? undefined : findRepository(path)];
  const repositories = new Map(all.flatMap((found) => (found ? [[found.workTree, found] as const] : [])));
  const relative = repositories.size > 0 ? [] : addConfiguredSpots(spots, around);
  for (const repository of repositories.values()) {
    for (const folder of [repository.gitDir, repository.commonDir].map(toBytePath)) {
      addGitFolderSpots(spots, folder);
      // A scan of a part of a git folder cannot tell that git writes through the links in there.
      if (top.startsWith(`${folder}/`) && !spotOf(spots, top)) spots.set(top, { kind: "data" });
    }
    relative.push(...addConfiguredSpots(spots, around, repository));
  }
  return {
    spots: [...spotsWithin(spots, top)],
    inEachWorkTree: [...new Set(relative)].map(toBytePath),
    known: [...workTrees, ...gitFolders],
  };
}

/** The spots after a run: those from before, and those of each repository and agent's folder that is new. */
export function spotsAfter(path: string, scan: Scan, before: Survey): Spots {
  const top = toBytePath(path);
  const earlier = before.spots.map(([name, spot]) => [below(top, name), spot] as const);
  const spots: Spots = new Map(earlier);
  const { workTrees, gitFolders } = addNamedSpots(spots, top, scan);
  for (const folder of [...workTrees, ...gitFolders]) {
    if (before.known.includes(folder)) continue;
    for (const name of before.inEachWorkTree) spots.set(resolve(below(top, folder), name), { kind: "code" });
  }
  return spotsWithin(new Map([...spots, ...earlier]), top);
}
