import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { commands, root } from "../scripts/commands.ts";

/** Holds the inputs from run to run, and decides which file system is measured. */
export const benchFolder =
  process.env.BENCH_DIR ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "paddock-bench");

/** Removed at exit. */
export const scratch = join(benchFolder, `run-${process.pid}`);

mkdirSync(join(scratch, "bin"), { recursive: true });
for (const name of ["home", "tmp"]) mkdirSync(join(scratch, name));
writeFileSync(
  join(scratch, "home/.gitconfig"),
  "[user]\nname = Bench\nemail = bench@example.invalid\n[gc]\nauto = 0\n[init]\ndefaultBranch = main\n",
);
for (const name of commands) symlinkSync(join(root, `packages/${name}/dist/${name}.cjs`), join(scratch, "bin", name));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

// Nothing else is passed on: NODE_EXTRA_CA_CERTS, for one, would slow every start of Node.
export const env = {
  HOME: join(scratch, "home"),
  PATH: `${scratch}/bin:${process.env.PATH}`,
  LANG: "C.UTF-8",
  TMPDIR: join(scratch, "tmp"),
};

/** Runs a script under the scratch HOME, with `args` as $1 and on. Returns its output; a failure ends the run. */
export function sh(cwd: string, script: string, ...args: string[]): string {
  const result = spawnSync("bash", ["-euo", "pipefail", "-c", script, "bash", ...args], {
    cwd,
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
    maxBuffer: 2 ** 28,
  });
  if (result.status !== 0) throw new Error(`${script}\n${result.error ?? result.stderr}`);
  return result.stdout.trim();
}
