// Each form of fsdiff on a fork, beside git doing the same job in the same folder.
import { shapes, twentyEdits, withProject } from "./inputs.ts";
import { against, bareNode, costOf, type Peer, race, record, shown, weigh } from "./race.ts";
import { sh } from "./shell.ts";

const git = (script: string, name = script): Peer => ({ name, script });

/** `git diff` does not look for these, as fsdiff has to. */
const NEW_FILES = "git ls-files -o --exclude-standard";

const gitDiff = (options: string, paths = ""): Peer =>
  git(`git diff ${options} ${paths} | cat; ${NEW_FILES} ${paths}`, `git diff ${options}, ls-files -o`);

/** Makes a fork, runs a script of edits in it, and returns its path. */
function editedFork(project: string, edits: string, first = "true"): string {
  const fork = sh(project, `${first}; git tag start; fsfork`);
  sh(fork, `${edits}; sleep 1; git status -s >/dev/null; sync -f .`);
  return fork;
}

const FORGET = "rm -rf ../.proj.1.base/{ledger.json,packs/handed}";

/** Each run starts from a source that has none of the work, and a fork that knows so. */
function taking(job: string, project: string, script: string, peer: Peer, runs: number): void {
  const after = `git reset -q --hard start; ${FORGET}`;
  race({ job, cwd: project, runs, ours: { name: "ours", script, after }, peers: [{ ...peer, after }] });
}

const GIT_APPLY = git(`(cd ../proj.1; git diff --binary; ${NEW_FILES} >&2) | git apply`, "git diff, git apply");
const GIT_AM = git(
  "(cd ../proj.1; git format-patch --stdout -1; git status >&2) | git am -q",
  "git format-patch, status, am",
);
const TWO_FOLDERS = git("for top in *; do git diff --no-index ../proj/$top $top || true; done", "git diff --no-index");
const COMMIT = "git commit -qam Work";

withProject("tiny", (project) => {
  const fork = editedFork(project, "echo more >> a.c");
  for (const form of ["", "--stat", "--name-status", "--json", "-- a.c", "../proj ."]) {
    against(`${`fsdiff ${form}`.trim()} (tiny)`, fork, `fsdiff ${form} | cat`, bareNode(), 9);
  }
  taking("fsdiff --apply (tiny)", project, "fsdiff --apply", bareNode(), 9);
  sh(fork, COMMIT);
  against("fsdiff --commits (tiny)", fork, "fsdiff --commits | cat", bareNode(), 9);
});

function listings(shape: string, fork: string): void {
  const folder = sh(fork, "git diff --name-only | sed -n 's,/.*,,p' | tail -n 1");
  const forms = { "--stat": "--stat", "--name-status": "--name-status", "--json": "--numstat" };
  for (const [ours, theirs] of Object.entries(forms)) {
    against(`fsdiff ${ours} (${shape})`, fork, `fsdiff ${ours} | cat`, gitDiff(theirs), 3);
  }
  against(`fsdiff -- ${folder} (${shape})`, fork, `fsdiff -- ${folder} | cat`, gitDiff("--binary", folder), 3);
}

function takings(shape: string, project: string, fork: string): void {
  taking(`fsdiff --apply (${shape})`, project, "fsdiff --apply", GIT_APPLY, 3);
  sh(fork, COMMIT);
  taking(`fsdiff --commits, git am (${shape})`, project, "fsdiff --commits | git am -q", GIT_AM, 3);
}

function everyFile(shape: string, project: string, fork: string): void {
  const job = (form: string) => `${form}, every file edited (${shape})`;
  const append = `xargs -0 sh -c 'for file; do echo more >> "$file"; done' sh`;
  sh(fork, `git reset -q start; git grep -Ilz '' | ${append}; sync -f .`);
  const ours = { name: "ours", script: "fsdiff | cat", before: FORGET };
  race({ job: job("fsdiff"), cwd: fork, runs: 1, ours, peers: [{ ...gitDiff("--binary"), target: 0.5 }] });
  // Replacing every file of the large tree takes minutes, for either.
  if (shape === "large") return;
  // Git goes first, so that the source is left as --apply made it.
  const theirs = costOf(project, GIT_APPLY.script).seconds;
  sh(project, `git reset -q --hard; ${FORGET}; sync -f .`);
  const { seconds, megabytes } = costOf(project, "fsdiff --apply");
  const [own, ratio] = [`${shown(seconds)}, ${megabytes.toFixed(0)} MB`, theirs / seconds];
  record(
    job("fsdiff --apply"),
    own,
    `${GIT_APPLY.name}: ${shown(theirs)}`,
    `${ratio.toFixed(2)}x`,
    "0.5x",
    ratio >= 0.5,
  );
  const folders = git("diff -rq --no-dereference -x .git ../proj .", "diff -rq");
  against(job("the fsdiff after that"), fork, "fsdiff | cat", folders, 3);
}

for (const shape of shapes("mid", "large", "modules", "history", "flat")) {
  withProject(shape, (project) => {
    const fork = editedFork(project, twentyEdits(project));
    const status = shape === "large" ? { ...git("git status"), target: 0.5 } : git("git status");
    const ours = { name: "ours", script: "fsdiff | cat" };
    race({ job: `fsdiff after 20 edits (${shape})`, cwd: fork, runs: 5, ours, peers: [status, gitDiff("--binary")] });
    if (shape === "large") {
      weigh("fsdiff after 20 edits, memory (large)", fork, "fsdiff");
      listings(shape, fork);
    }
    if (shape === "mid") against("fsdiff OLD NEW (mid)", fork, "fsdiff ../proj . | cat", TWO_FOLDERS, 3);
    if (shape !== "modules" && shape !== "flat") takings(shape, project, fork);
    if (shape === "mid" || shape === "large") everyFile(shape, project, fork);
  });
}

// Git would deflate both sides whole, for minutes. Any patch has to hold their ids.
for (const shape of shapes("huge")) {
  withProject(shape, (project) => {
    const fork = editedFork(project, "printf edit | dd of=one.dat bs=1 seek=1G conv=notrunc", "rm two.dat");
    const { seconds, megabytes } = costOf(fork, "fsdiff | cat");
    const ids = costOf(fork, "sha1sum one.dat ../proj/one.dat").seconds;
    const [own, peer] = [`${shown(seconds)}, ${megabytes.toFixed(0)} MB`, `sha1sum of both: ${shown(ids)}`];
    record(
      "fsdiff of an edit in a 2 GB file",
      own,
      peer,
      `${(ids / seconds).toFixed(2)}x`,
      "under 250 MB",
      megabytes < 250,
    );
  });
}
