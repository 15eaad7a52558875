import { basename, isAbsolute, join } from "node:path";
import type { Agent } from "./agent.ts";
import { claude } from "./claude.ts";

export const AGENTS: readonly Agent[] = [claude];

/** The agent that a command line starts, if it is a known one. */
export const agentOf = ([program = ""]: readonly string[]): Agent | undefined =>
  AGENTS.find(({ name }) => name === basename(program));

export function configFolderOf(agent: Agent, home: string, env: NodeJS.ProcessEnv): string {
  const moved = env[agent.configVariable];
  return moved && isAbsolute(moved) ? moved : join(home, agent.configFolder);
}

export const ownsVariable = (agent: Agent, name: string): boolean =>
  agent.variables.some((own) => (own.endsWith("*") ? name.startsWith(own.slice(0, -1)) : name === own));

/** The command line with `text` added to the agent's instructions, after any that the user adds the same way. */
export function withInstructions({ prompt }: Agent, command: readonly string[], text: string): string[] {
  const end = command.includes("--") ? command.indexOf("--") : command.length;
  const words = [...command];
  for (let at = end - 1; at > 0; at--) {
    const word = words[at] ?? "";
    // The agent refuses to be given both a text and a file of it.
    if (word.startsWith(`${prompt.option}-file`)) return words;
    const isValue = words[at - 1] === prompt.option && word.startsWith(prompt.prefix);
    if (isValue || word.startsWith(`${prompt.option}=${prompt.prefix}`)) return words.with(at, `${word}\n\n${text}`);
  }
  return words.toSpliced(1, 0, prompt.option, prompt.prefix + text);
}
