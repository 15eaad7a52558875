import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { allAgents, configFolderOf } from "@paddock/agents";

export const DOTENV = ".env";

/** With these, any program that an agent starts would run other code. */
const LOADERS =
  `PATH HOME SHELL BASH_ENV ZDOTDIR EDITOR VISUAL PAGER BROWSER LD_* DYLD_* NODE_OPTIONS PYTHONPATH PYTHONHOME
  GIT_CONFIG* GIT_SSH* GIT_EXEC_PATH GIT_DIR GIT_EXTERNAL_DIFF GIT_ASKPASS GIT_EDITOR GIT_PAGER XDG_CONFIG_HOME`.split(
    /\s+/,
  );

const dotenvKeys = () => allAgents().flatMap((agent) => agent.dotenvKeys);

/** A project's .env is mostly its own affair, so it is watched only for a user of an agent that loads it. */
export const isDotenvLoaded = (): boolean =>
  allAgents().some((agent) => agent.dotenvKeys.length > 0 && existsSync(configFolderOf(agent, homedir(), process.env)));

/** `after` less its new lines that name such a variable: `after` itself, where there is none. */
export function harmlessDotenv(before: Buffer | undefined, after: Buffer): Buffer {
  const names = [...LOADERS, ...dotenvKeys()].map((name) => name.replace("*", "\\w*"));
  // Parsers differ on quotes, spaces and letter case, so a name counts wherever any of them could take it for a key.
  const steers = new RegExp(`^\\W*(export\\W+)?(${names.join("|")})(\\W|$)`, "i");
  const linesOf = (file?: Buffer) => file?.toString("latin1").split(/(?<=[\r\n])/) ?? [];
  const old = new Set(linesOf(before).map((line) => line.trim()));
  const lines = linesOf(after);
  const kept = lines.filter((line) => old.has(line.trim()) || /^\s*#/.test(line) || !steers.test(line));
  return kept.length === lines.length ? after : Buffer.from(kept.join(""), "latin1");
}
