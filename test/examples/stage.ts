import * as fs from "node:fs";
import { join } from "node:path";
import { textOf } from "./sources.ts";

export const CONFINE_CONFIG = ".config/confine/config.yaml";

/** It notes how it was started in NAME.did, after doing what the folder's job.sh says. */
export const AGENT = `test ! -f job.sh || eval "$(cat job.sh)"
{ printf '%s\\n' "$@"; env; } > "\${0##*/}.did"`;

/** Puts shell scripts on the world's PATH, where a user has programs. */
export function install(world, programs: Record<string, string>): void {
  const bin = join(world.home.path, ".local/bin");
  fs.mkdirSync(bin, { recursive: true });
  for (const [name, script] of Object.entries(programs)) {
    fs.writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  if (!world.env.PATH.startsWith(bin)) world.env.PATH = `${bin}:${world.env.PATH}`;
}

/** What a case is given. `run` runs its example in the project, and rejects if any command of it fails. */
export function stageFor(name: string, world, project) {
  const text = (changes = {}) => textOf(name, changes);
  return {
    world,
    project,
    text,
    run: ({ changes, ...options } = {}) => project.sh(text(changes), options),
    /** The lines that the stand-in noted, in the project or in a fork. */
    did: (agent: string, folder = "."): string[] => project.at(folder).read(`${agent}.did`).split("\n"),
  };
}
