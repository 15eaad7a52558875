// fsdiff on two folders: two releases of a large tree, and single files that are hard to compare.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { linuxSource } from "./downloads.ts";
import { shapes } from "./inputs.ts";
import { race, record, weigh } from "./race.ts";
import { scratch, sh } from "./shell.ts";

const OURS = "fsdiff old new";
const GIT = "git diff --no-index --binary old/ new/ || [ $? = 1 ]";

/** `make` is a script that leaves the folders `old` and `new`. */
function compare(job: string, runs: number, make: string, ...args: string[]): void {
  const cwd = join(scratch, "releases");
  mkdirSync(cwd);
  sh(cwd, make, ...args);
  // This also brings the files into the cache, for both alike.
  const [ours = 0, git = 0] = [OURS, GIT].map((script) => Number(sh(cwd, `{ ${script}; } | wc -c`)));
  const shown = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;
  const ratio = ours / git;
  record(`${job}: patch size`, shown(ours), `git: ${shown(git)}`, `${ratio.toFixed(2)}x`, "at most 1.1x", ratio <= 1.1);
  const peers = [{ name: "git diff --no-index", script: GIT, target: 0.5 }];
  race({ job, cwd, runs, ours: { name: "fsdiff", script: OURS }, peers });
  weigh(`${job}: memory`, cwd, OURS);
  sh(scratch, 'rm -r "$1"', cwd);
}

compare("fsdiff, 300,000 lines rewritten", 5, "mkdir old new; seq -f 'old %g' 3e5 >old/f; seq -f 'new %g' 3e5 >new/f");
compare(
  "fsdiff, one 20 MB line",
  5,
  "mkdir old new; head -c 15M /dev/urandom | base64 -w0 >old/f; { echo -n x; cat old/f; } >new/f",
);

if (shapes("large").length > 0) {
  compare("fsdiff, a new 300 MB binary file", 1, "mkdir old new; head -c 300M /dev/urandom >new/f");
  compare("fsdiff, Linux 6.1 to 6.12", 1, 'ln -s "$1" old; ln -s "$2" new', linuxSource("6.1"), linuxSource("6.12"));
}
