// Each form of fsdiff on a fork, beside git doing the same job in the same folder.
import { join } from "node:path";
import { shapes, twentyEdits, withProject } from "./inputs.ts";
import { against, bareNode, type Peer, race, weigh } from "./race.ts";
import { sh } from "./shell.ts";

const git = (script: string, name = script): Peer => ({ name, script });

/** `git diff` does not look for new files, as fsdiff has to. */
const gitDiff = (options: string, paths = ""): Peer =>
  git(
    `git diff ${options} HEAD ${paths} | cat; git ls-files -o --exclude-standard ${paths}`,
    `git diff ${options}, ls-files -o`,
  );

/** Makes a fork, runs a script of edits in it, and returns its path. */
function editedFork(project: string, edits: string, name = "1"): string {
  const fork = sh(project, 'fsfork -n "$1"', name);
  sh(fork, `${edits}; sleep 1; git status -s >/dev/null; sync -f .`);
  return fork;
}

/** Times a way of taking the fork's work. Each run starts from a source that has none of it, and a fork that knows so. */
function taking(job: string, project: string, script: string, peer: Peer, runs: number): void {
  const after = "git reset -q --hard start; rm -rf ../.proj.1.base/{ledger.json,packs/handed}; sync -f .";
  sh(project, "git tag -f start");
  race({ job, cwd: project, runs, ours: { name: "ours", script, after }, peers: [{ ...peer, after }] });
}

const GIT_APPLY = git("git -C ../proj.1 diff --binary | git apply", "git diff, git apply");
const GIT_AM = git("git -C ../proj.1 format-patch --stdout -1 | git am -q", "git format-patch, git am");
const COMMIT = "git commit -qam Work";

withProject("tiny", (project) => {
  const fork = editedFork(project, "echo more >> a.c");
  for (const form of ["", "--stat", "--name-status", "--json", "-- a.c", "../proj ."]) {
    against(`fsdiff ${form} (tiny)`, fork, `fsdiff ${form} | cat`, bareNode(), 15);
  }
  taking("fsdiff --apply (tiny)", project, "fsdiff --apply", bareNode(), 15);
  sh(fork, COMMIT);
  against("fsdiff --commits (tiny)", fork, "fsdiff --commits | cat", bareNode(), 15);
});

function eachForm(shape: string, project: string, fork: string): void {
  const folder = sh(fork, "git diff --name-only | sed -n 's,/.*,,p' | tail -n 1");
  const forms = { "--stat": "--stat", "--name-status": "--name-status", "--json": "--numstat" };
  for (const [ours, theirs] of Object.entries(forms)) {
    against(`fsdiff ${ours} (${shape})`, fork, `fsdiff ${ours} | cat`, gitDiff(theirs), 3);
  }
  against(`fsdiff -- ${folder} (${shape})`, fork, `fsdiff -- ${folder} | cat`, gitDiff("--binary", folder), 3);
  taking(`fsdiff --apply (${shape})`, project, "fsdiff --apply", GIT_APPLY, 3);
  sh(fork, COMMIT);
  taking(`fsdiff --commits, git am (${shape})`, project, "fsdiff --commits | git am -q", GIT_AM, 3);
}

function everyFile(shape: string, project: string, fork: string, runs: number): void {
  const job = (form: string) => `${form}, every file edited (${shape})`;
  sh(fork, `git grep -Ilz '' | xargs -0 sh -c 'for file; do echo more >> "$file"; done' sh; sync -f .`);
  const before = "rm -rf ../.proj.1.base/{ledger.json,packs/handed}";
  const ours = { name: "ours", script: "fsdiff | cat", before };
  race({ job: job("fsdiff"), cwd: fork, runs, ours, peers: [{ ...gitDiff("--binary"), target: 0.5 }] });
  const apply = { name: "ours", script: "fsdiff --apply", before: `${before}; git reset -q --hard; sync -f .` };
  const peers = [{ ...GIT_APPLY, before: "git reset -q --hard; sync -f .", target: 0.5 }];
  race({ job: job("fsdiff --apply"), cwd: project, runs, ours: apply, peers });
  against(job("the next fsdiff"), fork, "fsdiff | cat", git("git diff --no-index --quiet ../proj/fs fs; git status"), runs);
}
