import { AGENTS, configFolderOf } from "@paddock/agents";
import { type BytePath, resolveLinks, toBytePath } from "@paddock/sys";
import { isCode, type Spots } from "./spots.ts";

/** Adds the agents' files in the user's home. */
export function addUserAgentSpots(spots: Spots, home: string, env: NodeJS.ProcessEnv): void {
  for (const agent of AGENTS) {
    const folder = resolveLinks(configFolderOf(agent, home, env)).path;
    for (const [name, kind] of Object.entries(agent.userFiles)) {
      const path = name.startsWith("~/")
        ? resolveLinks(home + name.slice(1)).path
        : name
          ? `${folder}/${name}`
          : folder;
      spots.set(toBytePath(path), { kind, agent: agent.name });
    }
  }
}

// Packages often ship their authors' settings by mistake, and nobody starts an agent in there.
const IN_PACKAGE = /\/(node_modules|site-packages)\//;

/** Adds what an agent that starts in `folder` reads from the entry `name` there. */
export function addProjectAgentSpots(spots: Spots, folder: BytePath, name: BytePath): void {
  if (IN_PACKAGE.test(`${folder}/`) || isCode(spots, `${folder}/${name}`)) return;
  for (const agent of AGENTS) {
    for (const [path, kind] of Object.entries(agent.projectFiles)) {
      if (path.split("/")[0] !== name.toLowerCase()) continue;
      spots.set(`${folder}/${name}${path.slice(name.length)}`, { kind, agent: agent.name, isInProject: true });
    }
  }
}
