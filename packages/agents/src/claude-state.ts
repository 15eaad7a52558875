import type { Json } from "./agent.ts";

/** Where Claude Code keeps its account and onboarding: in the home, outside its config folder. */
export const CLAUDE_STATE = ".claude.json";

// These name the user's other projects, or hold the keys of other services.
const PRIVATE = ["projects", "githubRepoPaths", "mcpServers", "env"];

export interface StateSources {
  user: Json;
  /** What an earlier run left in the same home. */
  earlier: Json;
  source: string;
  folder: string;
  /** Whether the user has opened the file itself, and so the MCP servers in it. */
  isOpen: boolean;
}

/** The state file for a sandbox: the user's account and habits, and of their projects only this one. */
export function claudeStateFor({ user, earlier, source, folder, isOpen }: StateSources): Json {
  const less = (object: Json) => Object.entries(object).filter(([key]) => isOpen || !PRIVATE.includes(key));
  const projects = (user.projects ?? {}) as Record<string, Json | undefined>;
  const earlierProjects = (earlier.projects ?? {}) as Record<string, Json | undefined>;
  const project = { ...Object.fromEntries(less(projects[source] ?? {})), ...earlierProjects[folder] };
  // Claude Code trusts all that lies below a trusted folder, and a fork lies beside its source.
  const trusts = ([path, facts]: [string, Json | undefined]) =>
    facts?.hasTrustDialogAccepted === true && `${source}/`.startsWith(path.replace(/\/?$/, "/"));
  if (Object.entries(projects).some(trusts)) project.hasTrustDialogAccepted = true;
  return { ...earlier, ...Object.fromEntries(less(user)), projects: { ...earlierProjects, [folder]: project } };
}
