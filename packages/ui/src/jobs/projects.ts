import { existsSync } from "node:fs";
import { basename } from "node:path";
import { listSessions, type Session } from "@paddock/agents";
import { enclosingFork, listForks, projectRoot, refuseBroadFolder } from "@paddock/forks";
import { failureNotice, type Place, placeToRead } from "@paddock/store";
import type { ForkName, Project } from "../api.ts";
import { type Context, job, shortPath } from "../job.ts";

export const placeOf = (source: string): Place => placeToRead({ here: source, source });

function attempt<T>(action: () => T, onError: (error: unknown) => void = () => {}): T | undefined {
  try {
    return action();
  } catch (error) {
    return void onError(error);
  }
}

function ownProject(here: string): string {
  const fork = enclosingFork(here);
  fork?.close();
  const project = fork?.source ?? projectRoot(here);
  refuseBroadFolder(project);
  return project;
}

function describe(source: string, lastRuns: Map<string | null, Session>, { tickets }: Context): Project {
  const problems: Project["problems"] = [];
  const onError = (error: unknown) => void problems.push(failureNotice(error));
  const forks = (attempt(() => listForks(source, onError), onError) ?? []).map((fork): ForkName => {
    fork.close();
    const run = lastRuns.get(fork.path);
    return {
      ticket: tickets.issue("fork", fork.path),
      name: basename(fork.path),
      path: shortPath(fork.path),
      created: fork.created.getTime(),
      ran: run ? (run.profile ?? run.command.join(" ")) : null,
    };
  });
  return {
    ticket: tickets.issue("project", source),
    name: basename(source),
    path: shortPath(source),
    exists: existsSync(source),
    hasStore: attempt(() => existsSync(placeOf(source).store)) ?? false,
    forks,
    problems,
  };
}

/** The project around the current folder, then those in the session log, the latest first. */
function listProjects(context: Context): Project[] {
  const { here, state } = context;
  const sessions = listSessions(state);
  const lastRuns = new Map(sessions.map((session) => [session.fork, session]));
  const own = attempt(() => ownProject(here));
  const logged = new Set(sessions.map(({ project }) => project).reverse());
  // A subfolder can have forks of its own, and a folder above can have the store.
  const near = [here, attempt(() => placeToRead({ here }).source)];
  return [...new Set([own, ...near, ...logged])].flatMap((source) => {
    if (source === undefined) return [];
    const project = describe(source, lastRuns, context);
    const isUsed = project.exists && (source === own || logged.has(source));
    return isUsed || project.hasStore || project.forks.length + project.problems.length > 0 ? [project] : [];
  });
}

export const projectJobs = [job("projects", {}, (_, context) => listProjects(context))];
