import { linkSync, lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { allAgents } from "@paddock/agents";
import { Failure, notice, print, printable, shellLine, t } from "@paddock/cli";
import { suggestion } from "@paddock/config";
import { findProgram, isProgram, MISSING, temporaryName, unless } from "@paddock/sys";
import { configPathFrom, fullPath } from "../config/locate.ts";
import type { Handler } from "../handler.ts";
import { forEach } from "../life/each.ts";
import { agentTypes } from "../provision/sources.ts";
import type * as tables from "./commands.ts";

const SUFFIX = "-vm";
const HEAD = "#!/bin/sh\n# Written by `vmctl aliases`.\n";
const LONGEST = 16 * 1024;

/** One that the user has added a line to is the user's. */
function isOurs(path: string): boolean {
  const stat = lstatSync(path, { throwIfNoEntry: false });
  const text = stat?.isFile() && stat.size < LONGEST ? readFileSync(path, "utf8") : "";
  return text.startsWith(HEAD) && /^exec .* run \S+ "\$@"\n$/.test(text.slice(HEAD.length));
}

function put(folder: string, path: string, text: string): void {
  if (isOurs(path) && isProgram(path) && readFileSync(path, "utf8") === text) return;
  const temporary = join(folder, temporaryName());
  writeFileSync(temporary, text, { mode: 0o755, flag: "wx" });
  try {
    if (isOurs(path)) renameSync(temporary, path);
    else if (!unless(["EEXIST"], () => linkSync(temporary, path) ?? true)) {
      throw new Failure(path, t`vmctl did not write this, and leaves it alone`, t`remove it, or use --to`);
    }
  } finally {
    rmSync(temporary, { force: true });
  }
}

export const aliases: Handler<typeof tables.aliases> = async (context, { operands, options }) => {
  const folder = fullPath(options.to ?? "~/.local/bin", process.cwd());
  const pathOf = (agent: string) => join(folder, agent + SUFFIX);
  if (options.remove) {
    const all = (unless(MISSING, () => readdirSync(folder)) ?? []).filter((name) => name.endsWith(SUFFIX));
    const named = all.filter((name) => operands.length === 0 || operands.includes(name.slice(0, -SUFFIX.length)));
    for (const path of named.map((name) => join(folder, name)).filter(isOurs)) {
      rmSync(path);
      print(`${printable(path)}\n`);
    }
    return 0;
  }

  const configured = (await context.configIfAny())?.agents.map(({ name }) => name) ?? [];
  const known = [...new Set([...configured, ...agentTypes()])];
  const unknown = operands.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Failure(unknown, t`is not a known agent`, suggestion(unknown, known));
  const agents = [operands, configured].find(({ length }) => length > 0) ?? allAgents().map(({ name }) => name);
  const program = findProgram("vmctl") ? "vmctl" : resolve(process.argv[1] as string);
  const config = context.configPath === configPathFrom(undefined) ? [] : ["--config", context.configPath];

  mkdirSync(folder, { recursive: true });
  const status = await forEach(agents, async (agent) => {
    put(folder, pathOf(agent), `${HEAD}exec ${shellLine([program, ...config, "run", agent])} "$@"\n`);
    print(`${printable(pathOf(agent))}\n`);
  });
  if (!process.env.PATH?.split(":").some((entry) => resolve(entry) === folder)) notice(t`${folder} is not on PATH`);
  return status;
};
