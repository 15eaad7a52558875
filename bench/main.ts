// `make bench ARGS="forks releases"` runs the named benchmarks. Each file runs its races when it is loaded.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { HEADER } from "./race.ts";

const ALL = [
  ...["start", "confine", "sandboxes", "planted", "real-work", "bridges", "proxy"],
  ...["forks", "fsdiff", "releases", "ui", "snapshot", "snapshot-small", "container", "vm"],
  ...["scale-forks", "scale-snapshot"],
];

console.log(HEADER);
// In a process of its own, each has a clean scratch folder, and its failure costs no other its figures.
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ALL) {
  const file = join(__dirname, `${name}.ts`);
  if (spawnSync(process.execPath, [...process.execArgv, file], { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
