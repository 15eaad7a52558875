import { lstatSync } from "node:fs";
import {
  type Agent,
  agentNamed,
  allAgents,
  folderPath,
  homeNamesOf,
  pathOf,
  type Role,
  type Roles,
} from "@paddock/agents";
import {
  type BytePath,
  DENIED,
  isMac,
  isWithin,
  lastName,
  MISSING,
  parentPath,
  resolveLinks,
  toBytePath,
  unless,
} from "@paddock/sys";
import { DOTENV, isDotenvLoaded } from "./dotenv.ts";
import { isCode, type Spot, type Spots } from "./spots.ts";

/** Settings of which none is harmless, since even without the file the next run would be less narrow. */
const PROJECT_CONFIG = ".confine.yaml";

const listed = (roles: Roles) =>
  Object.entries(roles).flatMap(([role, paths]) => paths.map((path) => [path, role as Role] as const));

/** An agent's spots, by name in a home. */
function spotsInHome(agent: Agent, counts = (_name: string) => true): Map<string, Spot> {
  const spots = new Map<string, Spot>();
  const add = (names: string[], kind: Spot["kind"]) => {
    for (const name of names.filter(counts)) if (!name.includes("*")) spots.set(name, { kind, agent: agent.name });
  };
  add(homeNamesOf(agent), "code");
  // An agent loads every variable in such a file, and not only its keys.
  for (const name of agent.logins) add([name], name.endsWith(DOTENV) ? "dotenv" : "data");
  for (const [role, names] of Object.entries(agent.userFiles)) add(names, role as Role);
  for (const name of spots.size > 0 ? (agent.userFiles.data ?? []) : []) {
    const folder = name.includes("*") && spots.get(parentPath(name));
    if (folder) folder.dataNames = [...(folder.dataNames ?? []), toBytePath(lastName(name))];
  }
  return spots;
}

/** Resolves paths as `resolveLinks` does, but looks at each folder once, and at nothing below one that is missing. */
function resolver() {
  const known = new Map([["", { path: "", exists: true }]]);
  function find(path: string): { path: string; exists: boolean } {
    const cut = path.lastIndexOf("/");
    const found = known.get(path) ?? step(find(path.slice(0, Math.max(cut, 0))), path.slice(cut));
    known.set(path, found);
    return found;
  }
  function step(parent: { path: string; exists: boolean }, name: string) {
    const path = parent.path + name;
    const stat = parent.exists && unless([...MISSING, ...DENIED], () => lstatSync(path, { throwIfNoEntry: false }));
    // macOS also has to be asked how the name is spelled.
    const isPlain = !stat || !(isMac || stat.isSymbolicLink() || ["/", "/.", "/.."].includes(name));
    return isPlain ? { path, exists: Boolean(stat) } : resolveLinks(path);
  }
  return find;
}

/** Adds the agents' files in the user's home, or at least all that may lie in `top`. */
export function addUserAgentSpots(spots: Spots, top: string, home: string, env: NodeJS.ProcessEnv): void {
  const find = resolver();
  for (const agent of allAgents()) {
    // Every start pays for this. In a folder that is missing, no link can lead to `top`.
    const away = agent.folders.filter((folder) => {
      const { path, exists } = find(folderPath(folder, home, env));
      return !exists && !isWithin(path, top);
    });
    const counts = (name: string) => !away.some(({ path }) => isWithin(name, path));
    for (const [name, spot] of spotsInHome(agent, counts))
      spots.set(toBytePath(find(pathOf(agent, name, home, env)).path), spot);
  }
}

/** No link is followed here, because a sandbox may have made it. */
export function addProfileSpots(spots: Spots, home: string, agent: string): void {
  spots.set(toBytePath(home), { kind: "code", agent });
  for (const [name, spot] of spotsInHome(agentNamed(agent)))
    spots.set(toBytePath(`${home}/${name}`), { ...spot, isInProfile: true });
}

const namesByAgents = new WeakMap<readonly Agent[], Set<string>>();

/** The names, in small letters, by which agents find their files in a project. */
export function agentNames(): ReadonlySet<string> {
  const agents = allAgents();
  const listAll = () => agents.flatMap(({ projectFiles }) => Object.values(projectFiles).flat());
  const names =
    namesByAgents.get(agents) ??
    new Set([PROJECT_CONFIG, DOTENV, ...listAll()].map((path) => path.split("/", 1).join().toLowerCase()));
  namesByAgents.set(agents, names);
  return names;
}

// Packages often ship their authors' settings by mistake, and nobody starts an agent in there.
const IN_PACKAGE = /\/(node_modules|site-packages)\//;

/** Adds what an agent that starts in `folder` reads from the entry `name` there. */
export function addProjectAgentSpots(spots: Spots, folder: BytePath, name: BytePath): void {
  const known = spots.get(`${folder}/${name}`);
  if (IN_PACKAGE.test(`${folder}/`) || isCode(spots, `${folder}/${name}`)) return;
  // A file of the user's may be named like a project's, and is judged as the user's.
  if (known?.agent && !known.isInProject && (known.kind !== "data" || name === DOTENV)) return;
  if (name === DOTENV && isDotenvLoaded()) spots.set(`${folder}/${name}`, { kind: "dotenv", isInProject: true });
  if (name.toLowerCase() === PROJECT_CONFIG) spots.set(`${folder}/${name}`, { kind: "settings", isInProject: true });
  for (const agent of allAgents()) {
    for (const [path, kind] of listed(agent.projectFiles)) {
      if (path.split("/")[0]?.toLowerCase() !== name.toLowerCase()) continue;
      spots.set(`${folder}/${name}${path.slice(name.length)}`, { kind, agent: agent.name, isInProject: true });
    }
  }
}
