// `make bench ARGS="forks releases"` runs the named benchmarks. Each file runs its races when it is loaded.
import { HEADER } from "./race.ts";

const ALL = [
  "forks",
  "scale-forks",
  "fsdiff",
  "releases",
  "planted",
  "start",
  "confine",
  "sandboxes",
  "bridges",
  "container",
  "proxy",
  "real-work",
  "snapshot",
  "snapshot-small",
  "scale-snapshot",
  "vm",
  "ui",
];

console.log(HEADER);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ALL) require(`./${name}.ts`);
