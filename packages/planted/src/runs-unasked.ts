import { homedir } from "node:os";
import { findRepository } from "@paddock/gitdir";
import { type BytePath, lastName, parentPath, toBytePath } from "@paddock/sys";
import { addProjectAgentSpots } from "./agent-spots.ts";
import { HOOK_MANAGER_FILES, HOOK_NAMES } from "./git-spots.ts";
import { AGENT_NAMES } from "./scan.ts";
import { isCode, type Spots } from "./spots.ts";
import { addConfiguredSpots } from "./survey.ts";

/** Tells which paths of a project git or an agent would run without being asked, once they are in that folder. */
export function runsUnaskedIn(project: string): (path: BytePath) => boolean {
  const top = toBytePath(project);
  const spots: Spots = new Map();
  addConfiguredSpots(spots, { home: homedir(), env: process.env }, findRepository(project));
  return (path) => {
    let folder = top;
    for (const name of path.split("/")) {
      if (HOOK_MANAGER_FILES.includes(name)) return true;
      if (AGENT_NAMES.has(name.toLowerCase())) addProjectAgentSpots(spots, folder, name);
      folder += `/${name}`;
    }
    if (HOOK_NAMES.includes(lastName(path)) && /hook/i.test(parentPath(path))) return true;
    return isCode(spots, folder);
  };
}
