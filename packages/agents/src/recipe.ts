import { isAbsolute, join } from "node:path";
import { isWithin } from "@paddock/sys";
import type { Agent, ConfigFolder, Recipe } from "./agent.ts";
import providers from "./providers.json";

type Reach = Pick<Agent, "hosts" | "variables" | "baseUrlVariables">;
export const PROVIDERS: Record<string, Reach> = providers;

/** Fills in what a recipe leaves out. */
export function toAgent(name: string, recipe: Recipe): Agent {
  const { format, providers = [], ...given } = recipe;
  const joined = (key: keyof Reach) => [
    ...(recipe[key] ?? []),
    ...providers.flatMap((id) => PROVIDERS[id]?.[key] ?? []),
  ];
  return {
    name,
    program: name,
    check: ["--version"],
    off: {},
    yolo: {},
    promptFile: `${recipe.folders[0]?.path}/AGENTS.md`,
    editable: {},
    starters: {},
    extras: [],
    logins: [],
    userFiles: {},
    projectFiles: {},
    dotenvKeys: [],
    harmlessSettings: [],
    codeKeys: [],
    codeValues: [],
    privateSettings: [],
    ...given,
    hosts: joined("hosts"),
    variables: joined("variables"),
    baseUrlVariables: joined("baseUrlVariables"),
  };
}

/** Where an agent that starts with this home and these variables finds one of its folders. */
export function folderPath({ path, variable, below = "" }: ConfigFolder, home: string, env: NodeJS.ProcessEnv): string {
  const moved = variable && env[variable];
  return moved && isAbsolute(moved) ? join(moved, below).replace(/(?<=.)\/$/, "") : `${home}/${path}`;
}

/** The same for any of its files. */
export function pathOf(agent: Agent, name: string, home: string, env: NodeJS.ProcessEnv): string {
  const folder = agent.folders.find(({ path }) => isWithin(name, path));
  return folder ? folderPath(folder, home, env) + name.slice(folder.path.length) : `${home}/${name}`;
}

/** Its main folder. */
export const configFolderOf = (agent: Agent, home: string, env: NodeJS.ProcessEnv): string =>
  pathOf(agent, agent.folders[0]?.path ?? "", home, env);

/** The names in a home that hold an agent's settings, login and history: its folders, and the files beside them. */
export function homeNamesOf({ folders, editable, logins, promptFile }: Agent): string[] {
  const names = folders.map(({ path }) => path);
  const files = [promptFile, ...Object.keys(editable), ...logins];
  return [...names, ...files.filter((file) => !names.some((folder) => isWithin(file, folder)))];
}

export const ownsVariable = (agent: Agent, name: string): boolean =>
  agent.variables.some((own) => (own.endsWith("*") ? name.startsWith(own.slice(0, -1)) : name === own));
