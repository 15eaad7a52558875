// Each form of fsfork, beside git's work trees and plain copies.
import { onClones, shapes, twentyEdits, WARM, withProject } from "./inputs.ts";
import { against, bareNode, type Peer, race, weigh } from "./race.ts";
import type { Shape } from "./shapes.ts";
import { sh } from "./shell.ts";

const NO_FORK = "rm -rf ../proj.* ../.proj.*.base";
const NO_TREE = "rm -rf ../tree; git worktree prune";
const NO_COPIES = "rm -rf ../copy ../base ../scratch.git";
const TWO_COPIES = "cp -a --reflink=auto . ../copy; cp -a --reflink=auto . ../base";
const WORK_TREE = "git worktree add -q --detach ../tree";
const TWO_COPY_PATCH = `(export GIT_DIR=$PWD/../scratch.git; git init -q --bare
  tree() (cd "$1"; export GIT_INDEX_FILE=$GIT_DIR/index-$2; git --work-tree=. add -A; git write-tree)
  git diff --binary "$(tree ../base 1)" "$(tree ../copy 2)" | cat)`;

/** What the last run made stays, for the races that follow. No runner inherits another's unwritten pages. */
const afresh = (name: string, clear: string, script: string) => ({
  name,
  script,
  before: `${clear}; sync -f .; ${WARM}`,
});

const passing = (name: string, clear: string, script: string) => ({ ...afresh(name, ":", script), after: clear });

function roundTrip(label: string, cwd: string, runs: number, target: number, withCopies: boolean): void {
  const edits = twentyEdits(cwd);
  const byGit = `${WORK_TREE}; (cd ../tree; ${edits}; git diff HEAD | cat)`;
  const byCopies = `${TWO_COPIES}; (cd ../copy; ${edits}); ${TWO_COPY_PATCH}`;
  const copies = { ...passing("two copies", NO_COPIES, byCopies), target: 5, once: true };
  race({
    job: `fork, confined edit, patch (${label})`,
    cwd,
    runs,
    ours: passing("ours", NO_FORK, `confine sh -c '${edits}'; fsdiff ../proj.1 | cat`),
    peers: [{ ...passing("git worktree, git diff", NO_TREE, byGit), target }, ...(withCopies ? [copies] : [])],
  });
}

function making(shape: Shape, cwd: string, runs: number): void {
  const target = shape === "mid" || shape === "large" ? 2 : undefined;
  const copies: Peer = { ...passing("two cp -a", NO_COPIES, TWO_COPIES), target };
  const peers = [afresh("git worktree add", NO_TREE, WORK_TREE), ...(shape === "flat" ? [] : [copies])];
  race({ job: `fsfork (${shape})`, cwd, runs, ours: afresh("ours", NO_FORK, "fsfork"), peers });
}

/** Begins with a fork and a work tree that are new, and ends with neither. */
function using(shape: Shape, cwd: string, runs: number): void {
  const anew = (clear: string, make: string) => (runs > 1 ? `${clear}; ${make}` : undefined);
  const [newFork, newTree] = [anew(NO_FORK, "fsfork"), anew(NO_TREE, WORK_TREE)];
  race({
    job: `the first git status (${shape})`,
    cwd,
    runs,
    ours: { name: "ours", before: newFork, script: "git -C ../proj.1 status -s" },
    peers: [{ name: "in a work tree", before: newTree, script: "git -C ../tree status -s", target: 1 }],
  });
  const listing = { name: "git worktree list, git status", script: "git worktree list; git -C ../tree status -s" };
  against(`fsfork -l (${shape})`, cwd, "fsfork -l", listing, 3);

  const [edits, target] = [twentyEdits(cwd), shape === "mid" || shape === "large" ? 3 : undefined];
  race({
    job: `fsfork --refresh after 20 edits (${shape})`,
    cwd,
    runs: Math.max(runs, 3),
    ours: { name: "ours", before: edits, script: "fsfork --refresh ../proj.1" },
    peers: [{ ...afresh("git worktree add", NO_TREE, WORK_TREE), target, once: runs === 1 }],
  });
  weigh(`fsfork --refresh, memory (${shape})`, cwd, "fsfork --refresh ../proj.1");

  const removal = "git worktree remove ../tree; git worktree prune";
  for (const form of runs > 1 ? ["--rm ../proj.1", "--prune"] : ["--rm ../proj.1"]) {
    race({
      job: `fsfork ${form.split(" ")[0]} (${shape})`,
      cwd,
      runs,
      ours: { name: "ours", before: newFork, script: `fsfork ${form}` },
      peers: [{ name: "git worktree remove", before: newTree, script: removal }],
    });
  }
}

for (const shape of shapes("tiny")) {
  withProject(shape, (cwd) => {
    for (const form of ["", "-l", "--refresh ../proj.1", "--rm ../proj.1", "--prune"]) {
      const ours = { name: "ours", before: form ? `${NO_FORK}; fsfork` : NO_FORK, script: `fsfork ${form}` };
      race({ job: `${ours.script.split(" ", 2).join(" ").trim()} (tiny)`, cwd, runs: 15, ours, peers: [bareNode()] });
    }
  });
}

for (const shape of shapes("small", "mid", "history", "modules", "flat", "huge", "large")) {
  withProject(shape, (cwd) => {
    const runs = ["small", "mid", "history"].includes(shape) ? 3 : 1;
    if (shape === "mid" || shape === "large") roundTrip(shape, cwd, 3, shape === "large" ? 2 : 1, true);
    making(shape, cwd, runs);
    using(shape, cwd, runs);
    if (shape === "large" || shape === "huge") weigh(`fsfork, memory (${shape})`, cwd, "fsfork");
    if (shape === "history") {
      const inPlace = "confine -d . true";
      const ours = { name: "ours", before: "fsfork", script: inPlace };
      race({
        job: "the first confine -d after a fork (history)",
        cwd,
        runs,
        ours,
        peers: [{ name: "the next", script: inPlace }],
      });
    }
  });
}

for (const shape of shapes("large")) {
  onClones(() => withProject(shape, (cwd) => roundTrip("large, with clones", cwd, 1, 2, false)));
}

for (const shape of shapes("small")) {
  withProject(shape, (cwd) => {
    const after = "rm -rf ../*.1 ../.*.1.base";
    sh(cwd, "cp -a . ../long; cd ../long; head -c 500M /dev/urandom > old; git -c core.compression=0 add old");
    sh(`${cwd}/../long`, "git commit -qm Add; git rm -q old; git commit -qm Remove; git status -s; sync -f .");
    race({
      job: "fsfork with 500 MB of history (small)",
      cwd,
      runs: 15,
      ours: { name: "ours", script: "fsfork ../long", after },
      peers: [{ name: "fsfork without", script: "fsfork", after, target: 0.9 }],
    });
  });
}
