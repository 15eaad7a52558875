// fsdiff on two folders: two releases of a large tree, and single files that are hard to compare.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { linuxSource } from "./downloads.ts";
import { shapes } from "./inputs.ts";
import { costOf, median, record, shown } from "./race.ts";
import { scratch, sh } from "./shell.ts";

const OURS = "fsdiff old new";
const GIT = "git diff --no-index --binary old/ new/ || [ $? = 1 ]";

/** `make` is a script that leaves the folders `old` and `new`. */
function compare(job: string, runs: number, make: string, ...args: string[]): void {
  const cwd = join(scratch, "releases");
  mkdirSync(cwd);
  sh(cwd, make, ...args);
  sh(cwd, "tar -c old/. new/. | cat >/dev/null");
  const rounds = Array.from({ length: runs }, () =>
    [OURS, GIT].map((script, at) => costOf(cwd, `set -o pipefail; { ${script}; } | wc -c >size${at}`)),
  );
  const [own = 0, theirs = 0] = [0, 1].map((at) => median(rounds.map((costs) => costs[at]?.seconds ?? 0)));
  record(
    job,
    shown(own),
    `git diff --no-index: ${shown(theirs)}`,
    `${(theirs / own).toFixed(2)}x`,
    "0.5x",
    theirs / own >= 0.5,
  );
  const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;
  const [size = 0, gitSize = 0] = sh(cwd, "cat size0 size1").split("\n").map(Number);
  const ratio = size / gitSize;
  record(
    `${job}: patch size`,
    megabytes(size),
    `git: ${megabytes(gitSize)}`,
    `${ratio.toFixed(2)}x`,
    "at most 1.1x",
    size > 0 && ratio <= 1.1,
  );
  const most = Math.max(...rounds.map(([ours]) => ours?.megabytes ?? 0));
  record(`${job}: memory`, `${most.toFixed(0)} MB`, "", "", "under 250 MB", most < 250);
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
