import { allAgents, pathOf, type Role, type Roles } from "@paddock/agents";
import { type BytePath, resolveLinks, toBytePath } from "@paddock/sys";
import { isCode, type Spots } from "./spots.ts";

const listed = (roles: Roles) =>
  Object.entries(roles).flatMap(([role, paths]) => paths.map((path) => [path, role as Role] as const));

/** Adds the agents' files in the user's home. */
export function addUserAgentSpots(spots: Spots, home: string, env: NodeJS.ProcessEnv): void {
  for (const agent of allAgents()) {
    const roles = { ...agent.userFiles, data: [...agent.logins, ...(agent.userFiles.data ?? [])] };
    for (const [name, kind] of [...listed({ code: agent.folders.map(({ path }) => path) }), ...listed(roles)]) {
      spots.set(toBytePath(resolveLinks(pathOf(agent, name, home, env)).path), { kind, agent: agent.name });
    }
  }
}

/** The names, in small letters, by which agents find their files in a project. */
export const agentNames = (): Set<string> =>
  new Set(
    allAgents()
      .flatMap(({ projectFiles }) => Object.values(projectFiles).flat())
      .map((path) => path.replace(/\/.*/, "").toLowerCase()),
  );

// Packages often ship their authors' settings by mistake, and nobody starts an agent in there.
const IN_PACKAGE = /\/(node_modules|site-packages)\//;

/** Adds what an agent that starts in `folder` reads from the entry `name` there. */
export function addProjectAgentSpots(spots: Spots, folder: BytePath, name: BytePath): void {
  if (IN_PACKAGE.test(`${folder}/`) || isCode(spots, `${folder}/${name}`)) return;
  for (const agent of allAgents()) {
    for (const [path, kind] of listed(agent.projectFiles)) {
      if (path.split("/")[0]?.toLowerCase() !== name.toLowerCase()) continue;
      spots.set(`${folder}/${name}${path.slice(name.length)}`, { kind, agent: agent.name, isInProject: true });
    }
  }
}
