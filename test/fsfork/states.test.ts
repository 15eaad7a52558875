import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { expect } from "vitest";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { forkOf, test } from "../fixtures/world.ts";

const listed = async (place) => JSON.parse((await place.run("fsfork", "-l", "--json")).stdout);

test("the list shows each fork's age and state", async ({ project }) => {
  const forks = [];
  for (let n = 0; n < 5; n++) forks.push(await forkOf(project));
  forks[1].write({ a: "1" });
  await project.run("fsdiff", "--apply", forks[1].path);
  forks[2].write({ b: "1", "README.md": "" });
  await forks[3].git("commit", "--allow-empty", "-m", "Empty");
  const sleeper = spawn("sleep", ["60"], { cwd: forks[4].path });
  const { stdout } = await forks[0].run("fsfork", "-l").finally(() => sleeper.kill());
  expect(stdout.split("\n").map((line) => line.split(/ {2,}/))).toEqual(
    [
      [".", "unchanged"],
      ["../proj.2", "applied"],
      ["../proj.3", "2 files not applied"],
      ["../proj.4", "has 1 commit"],
      ["../proj.5", "in use"],
    ].map(([path, state]) => [path, expect.stringMatching(/^\d+[sm]$/), state]),
  );
});

test.for([
  ["an edit", "echo x >> README.md", "1 file not applied"],
  [
    "a commit that is no longer checked out",
    "git switch -qc side; echo x > x; git add x; git commit -qm X; git switch -q main",
    "1 commit",
  ],
  ["a commit on a detached HEAD", "git switch -q --detach; git commit -q --allow-empty -m X", "1 commit"],
  ["a stash", "echo x >> README.md; git stash -q", "1 stash"],
  ["a branch", "git branch idea", "1 new branch or tag (idea)"],
  [
    "a version that is only staged",
    "echo x >> README.md; git add README.md; git show HEAD:README.md > README.md",
    "1 file staged",
  ],
  ["a new ignored file", "echo x > notes.log", "1 new ignored file (notes.log)"],
  [
    "an ignored file in a tracked folder with a build folder's name",
    "echo x > src/build/notes.log",
    "src/build/notes.log",
  ],
  [
    "a new file in an ignored folder that git tracks",
    "echo build >> .git/info/exclude; touch src/build/mine",
    "src/build/mine",
  ],
  [
    "a source folder that a rule for build output catches",
    "echo dist >> .git/info/exclude; mkdir src/dist; touch src/dist/a.ts",
    "src/dist/a.ts",
  ],
  ["a linked work tree", "git worktree add -q --detach ../aside", "1 linked work tree"],
  ["edits that a rebase has set aside", "echo x >> README.md; ! git rebase -q --autostash --root -x false", "1 stash"],
  ["a new repository", "git init -q inner", "inner/.git"],
  ["refs that git cannot read", "echo nonsense > .git/HEAD", "1 unreadable path (.git)"],
])("a fork with %s is kept unless forced", async ([, script, reason], { project }) => {
  project.write({ "src/build/tool.js": "" });
  await project.commit();
  const fork = await forkOf(project);
  await fork.sh(script);
  expect((await project.run("fsfork", "--prune")).stderr).toContain(reason);
  const refused = await project.run("fsfork", "--rm", fork.path, { reject: false });
  expect([refused.exitCode, refused.stderr]).toEqual([1, expect.stringContaining(reason)]);
  expect(fork.has("README.md")).toBe(true);
  await project.run("fsfork", "--rm", "--force", fork.path);
  expect(fs.readdirSync(`${project.path}/..`).filter((name) => name.includes("proj."))).toEqual([]);
});

test.for([
  [
    "folders that tools make again",
    "mkdir -p node_modules/a .venv; touch node_modules/a/b .venv/c; echo '*' > .venv/.gitignore",
  ],
  ["an ignored file that the source has too", "echo x | tee notes.log ../proj/notes.log"],
  ["a file that was saved unchanged", "cp README.md x; mv x README.md"],
  ["refs that were only packed", "git gc -q"],
  ["a commit that the source has fetched", "git commit -q --allow-empty -m X; git -C ../proj pull -q ../proj.1"],
  ["staged changes that were applied", "echo x >> README.md; git add -A; fsdiff --apply"],
])("a fork with only %s is pruned", async ([, script], { project, fork }) => {
  await fork.sh(script);
  expect((await project.run("fsfork", "--prune")).stdout).toBe("../proj.1");
  expect(fork.has(".")).toBe(false);
});

test("a fork that a process works in is kept", async ({ project, fork }) => {
  const sleeper = spawn("sleep", ["60"], { cwd: `${fork.path}/src` });
  try {
    expect((await project.run("fsfork", "--prune")).stderr).toContain(`in use by process ${sleeper.pid}`);
    expect((await project.run("fsfork", "--refresh", fork.path, { reject: false })).exitCode).toBe(1);
  } finally {
    sleeper.kill();
  }
  await once(sleeper, "exit");
  expect((await project.run("fsfork", "--prune")).stdout).toBe("../proj.1");
});

test("a fork whose source is gone or wiped is kept, since it may be the only copy", async ({
  project,
  fork,
  world,
}) => {
  for (const script of ["rm -rf proj/* proj/.gitignore", "rm -rf proj"]) {
    await world.home.sh(script);
    expect((await world.home.run("fsfork", "--prune", project.path)).stderr).toContain("source that is gone");
    expect((await world.home.run("fsfork", "--refresh", fork.path, { reject: false })).exitCode).toBe(1);
  }
  expect(fork.has("README.md")).toBe(true);
});

test("a fork whose source has been cloned anew is kept", async ({ project, fork, world }) => {
  await world.home.sh("git clone -q proj new; rm -rf proj; mv new proj");
  expect((await project.run("fsfork", "--prune")).stderr).toContain("gone or replaced");
  await project.sh(`fsfork --refresh --force ${fork.path}`);
  expect((await project.run("fsfork", "--prune")).stdout).toBe("../proj.1");
});

test("--older-than and --dry-run keep forks", async ({ project, fork }) => {
  expect((await project.run("fsfork", "--prune", "--older-than", "1h")).stdout).toBe("");
  expect((await project.run("fsfork", "--prune", "--dry-run")).stdout).toBe("../proj.1");
  expect((await project.run("fsfork", "--prune", "--older-than", "soon", { reject: false })).exitCode).toBe(2);
  expect(fork.has("README.md")).toBe(true);
  expect((await project.run("fsfork", "--prune", "--older-than", "0s")).stdout).toBe("../proj.1");
});

test("--prune touches no other project's forks, and --rm no ordinary folder", async ({ project, world }) => {
  world.home.write({ "other/file": "" });
  const other = await forkOf(world.home.at("other"));
  await project.run("fsfork", "--prune");
  expect((await project.run("fsfork", "--rm", "--force", ".", "../other.1/..", { reject: false })).stderr).toContain(
    "is not a fork",
  );
  expect([other.has("file"), project.has("README.md")]).toEqual([true, true]);
});

test("the base and the sandbox's home of a fork that was deleted by hand are pruned", async ({
  project,
  fork,
  world,
}) => {
  world.home.write({ ".proj.1.base/home/.bash_history": "" });
  fs.rmSync(fork.path, { recursive: true });
  expect(await listed(project)).toEqual([]);
  expect((await project.run("fsfork", "--prune")).stdout).toBe("../.proj.1.base");
  expect(world.home.has(".proj.1.base")).toBe(false);
});

test("the base of a fork that was renamed alone is kept", async ({ project, fork, world }) => {
  fs.renameSync(fork.path, `${project.path}.good`);
  expect((await project.run("fsfork", "--prune")).stderr).toContain("rename it to .proj.good.base");
  await world.home.sh("mv .proj.1.base .proj.good.base");
  expect(await listed(project)).toMatchObject([{ name: "good", state: "unchanged" }]);
  await world.home.at("proj.good").git("fsck");
});

test("the base of a fork that was moved away alone is kept until the fork is gone", async ({
  project,
  fork,
  world,
}) => {
  await project.run("fsfork", "--refresh", "1");
  fork.write({ "README.md": "moved\n" });
  await world.home.sh("mkdir there; mv proj.1 there");
  expect((await project.run("fsfork", "--prune")).stderr).toContain("is the base of a fork that was moved");
  expect((await project.run("fsfork", "-n", "1", { reject: false })).stderr).toContain("already exists");
  expect((await world.home.run("fsdiff", "there/proj.1", { reject: false })).stderr).toContain("has lost its base");
  await world.home.sh("mv .proj.1.base there");
  expect((await world.home.run("fsdiff", "there/proj.1")).stdout).toContain("+moved");
  await world.home.sh("mv there/.proj.1.base .; rm -r there");
  expect((await project.run("fsfork", "--prune")).stdout).toBe("../.proj.1.base");
});

test("`git clean -fdx` in a repository around a fork spares its base", async ({ project }) => {
  const fork = await forkOf(project, "-n", "[a]", "src");
  fork.write({ "main.js": "work\n" });
  expect(await project.git("status", "--porcelain")).toBe("?? src.[a]/");
  await project.git("clean", "-fdx");
  expect((await project.run("fsdiff", fork.path)).stdout).toContain("+work");
  await project.run("fsfork", "--rm", "--force", fork.path);
  expect(project.has(".src.[a].base")).toBe(false);
});

test("a base that is renamed inside a repository stays out of `git add`", async ({ project }) => {
  await project.sh("printf mine >.git/info/exclude; chmod 664 .git/info/exclude; umask 077; fsfork src");
  await project.sh("mv src.1 src.b; mv .src.1.base .src.b.base; fsdiff src.b");
  expect(await project.git("status", "--porcelain")).toBe("?? src.b/");
  expect(project.read(".git/info/exclude")).toBe("mine\n.src.1.base/\n.src.b.base/\n");
  expect((await project.sh("ls -l .git/info/exclude")).stdout).toMatch(/^-rw-rw-r--/);
  await project.sh("mv .git/info ../info; ln -s ../../info .git/info; fsfork -n c src");
  expect(await project.git("status", "--porcelain")).toBe("?? src.b/\n?? src.c/");
});

test("a bare word removes only a fork of this project that it alone names", async ({ project, fork, world }) => {
  await fork.sh("fsfork; cd ../proj; fsfork -n src");
  const refusal = async (place, word) => (await place.run("fsfork", "--rm", "--force", word, { reject: false })).stderr;
  expect(await refusal(fork, "1")).toContain("is the name of two forks");
  expect(await refusal(fork, "src")).toContain("by its path: ../proj.src");
  expect(await refusal(project, "1.1")).toContain("no such fork");
  await world.home.sh("cd proj.src; fsfork --rm --force $PWD 1");
  expect(["proj.1", "proj.1.1", "proj.src"].filter(world.home.has)).toEqual(["proj.1.1"]);
});

test("commits whose files are applied are not offered to `git am`", async ({ project, fork }) => {
  await fork.sh("echo x > x; git add x; git commit -qm X; fsdiff --apply");
  const { stderr } = await project.run("fsfork", "--rm", "1", { reject: false });
  expect(stderr).toContain("its files are applied");
  expect(stderr).not.toContain("git am");
});

test.for([
  ["with its base", "mkdir there; mv proj.1 .proj.1.base there", "proj"],
  ["with its base and its source", "mkdir there; mv proj proj.1 .proj.1.base there", "there/proj"],
  ["by copying all three", "mkdir there; cp -a proj proj.1 .proj.1.base there", "there/proj"],
])("a fork that was moved %s still works", async ([, script, source], { fork, world }) => {
  fork.write({ "README.md": "moved\n" });
  await world.home.sh(script);
  const moved = world.home.at("there/proj.1");
  expect(await moved.git("diff", "--name-only")).toBe("README.md");
  await moved.run("fsdiff", "--apply");
  expect(world.home.at(source).read("README.md")).toBe("moved\n");
});

test("a fork that was put elsewhere is listed and pruned", async ({ project, world }) => {
  const fork = await forkOf(project, ".", `${world.path}/elsewhere`);
  expect(await listed(project)).toMatchObject([{ path: fork.path, name: null, source: project.path }]);
  await project.run("fsfork", "--prune");
  expect(world.has("elsewhere")).toBe(false);
});

test("--rm removes read-only and closed folders, and follows no link", async ({ project, fork, world }) => {
  await fork.sh(
    "mkdir -p node_modules/a/b; touch node_modules/a/b/c; ln -s ../../proj node_modules/out; chmod 0 node_modules/a/b; chmod 555 node_modules/a src .",
  );
  await project.run("fsfork", "--rm", fork.path, unprivileged(world));
  expect([fork.has("."), project.has("README.md")]).toEqual([false, true]);
});

test("a base of a later format is refused and left alone", async ({ project, fork, world }) => {
  await world.home.sh(`sed -i.old 's/"format": 1/"format": 99/' .proj.1.base/fork.json`);
  const { exitCode, stderr } = await project.run("fsfork", "--prune", { reject: false });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("has format 99")]);
  expect(fork.has("README.md")).toBe(true);
});

test("a base that a command planted in its fork is not believed", async ({ fork, world }) => {
  await fork.sh("mkdir sub; cp -a ../.proj.1.base .sub.base; rm .sub.base/.gitignore; echo x > sub/x");
  expect((await fork.run("fsdiff", "--apply", "sub", { reject: false })).stderr).toContain("is inside a fork");
  await fork.run("fsdiff", "--apply");
  expect(world.home.has("proj/.sub.base/fork.json")).toBe(false);
});

test("control characters in a fork's names do not reach the terminal", async ({ project, fork }) => {
  fork.write({ "\x1b]0;x\x07.log": "" });
  for (const args of [["-l"], ["-l", "--json"], ["--prune"]]) {
    expect((await project.run("fsfork", ...args, { all: true })).all).toMatch(/^[^\x1b\x07]*\.log[^\x1b\x07]*$/);
  }
});
