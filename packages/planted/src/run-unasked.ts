import { homedir } from "node:os";
import { findRepository } from "@paddock/gitdir";
import { type BytePath, lastName, parentPath, toBytePath } from "@paddock/sys";
import type { Change } from "@paddock/tree";
import { addProjectAgentSpots, agentNames } from "./agent-spots.ts";
import { HOOK_MANAGER_FILES, HOOK_NAMES } from "./git-spots.ts";
import { type Spots, spotOf } from "./spots.ts";
import { addConfiguredSpots } from "./survey.ts";

/** The paths of those changes that git or an agent would run without being asked, once they are in `project`. */
export function runUnasked(project: string, changes: readonly Change[]): BytePath[] {
  if (changes.length === 0) return [];
  const top = toBytePath(project);
  const names = agentNames();
  const spots: Spots = new Map();
  addConfiguredSpots(spots, { home: homedir(), env: process.env }, findRepository(project));

  function isCode(path: BytePath): boolean {
    let folder = top;
    for (const name of path.split("/")) {
      if (HOOK_MANAGER_FILES.includes(name)) return true;
      if (names.has(name.toLowerCase())) addProjectAgentSpots(spots, folder, name);
      folder += `/${name}`;
    }
    if (HOOK_NAMES.includes(lastName(path)) && /hook/i.test(parentPath(path))) return true;
    return (spotOf(spots, folder)?.kind ?? "data") !== "data";
  }

  return changes.flatMap(({ path, after }) => (after && isCode(path) ? [path] : []));
}
