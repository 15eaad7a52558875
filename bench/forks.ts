import { shapes, twentyEdits, WARM, withProject } from "./inputs.ts";
import { race, weigh } from "./race.ts";
import { sh } from "./shell.ts";

const CLEAN = "rm -rf ../proj.* ../.proj.*.base ../copy ../base ../scratch.git ../tree; git worktree prune; sync -f .";
const TWO_COPIES = "cp -a --reflink=auto . ../copy; cp -a --reflink=auto . ../base";
const WORK_TREE = "git worktree add -q --detach ../tree";
const TWO_COPY_PATCH = `(export GIT_DIR=$PWD/../scratch.git; git init -q --bare
  tree() (cd "$1"; export GIT_INDEX_FILE=$GIT_DIR/index-$2; git --work-tree=. add -A; git write-tree)
  git diff --binary "$(tree ../base 1)" "$(tree ../copy 2)" | cat)`;

for (const size of shapes("mid", "large")) {
  withProject(size, (cwd) => {
    const edits = twentyEdits(cwd);
    const runs = size === "large" ? 3 : 5;
    const once = size === "large";
    const cleanly = (name: string, script: string) => ({ name, script, before: WARM, after: CLEAN });

    race({
      job: `fork, confined edit, patch (${size})`,
      cwd,
      runs,
      ours: cleanly("ours", `confine sh -c '${edits}'; fsdiff ../proj.1 | cat`),
      peers: [
        { ...cleanly("two copies", `${TWO_COPIES}; (cd ../copy; ${edits}); ${TWO_COPY_PATCH}`), target: 5, once },
        {
          ...cleanly("git worktree, git diff", `${WORK_TREE}; (cd ../tree; ${edits}; git diff HEAD | cat)`),
          target: 1,
        },
      ],
    });
    race({
      job: `fsfork (${size})`,
      cwd,
      runs,
      ours: cleanly("ours", "fsfork"),
      peers: [{ ...cleanly("two cp -a", TWO_COPIES), target: 2 }],
    });

    weigh(`fsfork, memory (${size})`, cwd, "fsfork");
    sh(cwd, `${TWO_COPIES}; for folder in ../proj.1 ../copy; do (cd $folder; ${edits}); done; sync -f .`);
    race({
      job: `fsdiff after 20 edits (${size})`,
      cwd,
      runs,
      ours: { name: "ours", script: "fsdiff ../proj.1 | cat" },
      peers: [
        { name: "two copies", script: TWO_COPY_PATCH, after: "rm -rf ../scratch.git; sync -f .", target: 25, once },
      ],
    });
    weigh(`fsdiff, memory (${size})`, cwd, "fsdiff ../proj.1");

    sh(cwd, "fsdiff --apply ../proj.1; rm -rf ../copy ../base; sync -f .");
    race({
      job: `fsfork --refresh after 20 edits (${size})`,
      cwd,
      runs,
      ours: { name: "ours", before: edits, script: "fsfork --refresh ../proj.1" },
      peers: [
        {
          name: "git worktree add",
          script: WORK_TREE,
          after: "rm -rf ../tree; git worktree prune; sync -f .",
          target: 3,
        },
      ],
    });
    weigh(`fsfork --refresh, memory (${size})`, cwd, `${edits}; fsfork --refresh ../proj.1`);
  });
}

withProject("small", (cwd) => {
  const CLEAN_BOTH = "rm -rf ../*.1 ../.*.1.base";
  sh(cwd, "cp -a . ../long; cd ../long; head -c 500M /dev/urandom > old; git -c core.compression=0 add old");
  sh(`${cwd}/../long`, "git commit -qm Add; git rm -q old; git commit -qm Remove; sync -f .");
  race({
    job: "fsfork with 500 MB of history (small)",
    cwd,
    runs: 15,
    ours: { name: "ours", script: "fsfork ../long", after: CLEAN_BOTH },
    peers: [{ name: "fsfork without", script: "fsfork", after: CLEAN_BOTH, target: 0.9 }],
  });

  sh(cwd, "head -c 2G /dev/urandom > huge");
  weigh("fsfork with a 2 GB file, memory", cwd, "fsfork");
  weigh("fsdiff of an edited 2 GB file, memory", cwd, "echo more >> ../proj.1/huge; fsdiff ../proj.1");
});
