import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { forkOf, test } from "../fixtures/world.ts";

const TAKE = "fsdiff --commits ../proj.1 | git am -q";
const subjects = async (place) => (await place.git("log", "--format=%s")).split("\n");

test("commits can be taken again and again, and the fork is then pruned", async ({ project, fork }) => {
  await fork.sh("git switch -qc topic; echo 1 > a; git add a; git commit -qm Same; echo 2 > a; git commit -qam Same");
  await project.sh(TAKE);
  expect((await fork.run("fsdiff", "--commits")).stdout).toBe("");
  await fork.sh("echo 3 > a; git commit -qam Third");
  await project.sh(TAKE);
  expect(await subjects(project)).toEqual(["Third", "Same", "Same", "Start"]);
  expect((await project.run("fsfork", "--prune")).stdout).toBe("../proj.1");
});

test("after commits are taken, a patch holds only what was not committed", async ({ project, fork }) => {
  await fork.sh("echo 1 > README.md; git commit -qam One; echo 2 > README.md");
  await project.sh(`${TAKE}; fsdiff ../proj.1 | git apply`);
  expect(project.read("README.md")).toBe("2\n");
});

test("a commit that is amended after it was taken is work again", async ({ project, fork }) => {
  await fork.sh("git switch -qc topic; echo 1 > a; git add a; git commit -qm One");
  await project.sh(TAKE);
  await fork.sh("echo 2 > a; git commit -qa --amend --no-edit; git switch -q main; echo 1 > a; fsdiff --commits");
  expect((await project.run("fsfork", "--prune")).stderr).toContain("1 commit");
});

test("the user's uncommitted edits are not in the agent's commits", async ({ project }) => {
  project.write({ "README.md": "# user\n", untracked: "user\n", "src/main.js": "user\none\ntwo\nthree\n" });
  await project.sh("rm .gitignore");
  const fork = await forkOf(project);
  await fork.sh(
    "echo 1 > first; git add first; git commit -qm First; echo agent >> src/main.js; git add -A; git commit -qm Second",
  );
  await project.commit("Mine");
  await project.sh(TAKE);
  expect(await project.git("log", "-2", "--format=%s", "--numstat")).toBe(
    "Second\n\n1\t0\tsrc/main.js\nFirst\n\n1\t0\tfirst",
  );
  expect(readTree(project.path)).toEqual(readTree(fork.path));
});

test("commits in a fork of a folder land in that folder", async ({ project }) => {
  const fork = await forkOf(project, "src", "../proj.1");
  await fork.sh("echo four >> main.js; git commit -qam Four");
  await project.sh(TAKE);
  expect(project.read("src/main.js")).toContain("four");
  expect((await project.run("fsfork", "--prune", "src")).stdout).toBe("../proj.1");
});

test("reading a fork's commits obeys nothing in its git folder", async ({ project, fork, world }) => {
  await fork.sh(`echo 1 > a; git add a; git commit -qm One; mkfifo .git/refs/heads/pipe .git/objects/pack/pack-1.idx
    for key in core.fsmonitor core.pager diff.external gpg.program; do git config $key 'touch ${world.path}/ran'; done
    git config log.showSignature true; rm .git/objects/info/alternates; mkfifo .git/objects/info/alternates`);
  expect((await project.run("fsfork", "-l")).stdout).toContain("1 commit");
  await project.sh(TAKE);
  expect([project.read("a"), world.has("ran")]).toEqual(["1\n", false]);
});

test.for([
  ["stashes them and edits the next line", "git stash -q; sed -i.old s/^6$/agent/ a; git commit -qm Work a"],
  ["commits half of them", "sed -i.old 's/^user15$/15/; s/^25$/agent/' a; git commit -qm Work a"],
  ["rewrites one of them", "sed -i.old s/^user5$/user5-agent/ a; git commit -qm Work a"],
])("the user's edits survive when the agent %s", async ([name, script], { project }) => {
  await project.sh("seq 30 > a; git add a; git commit -qm A; sed -i.old 's/^5$/user5/; s/^15$/user15/' a; rm a.old");
  await (await forkOf(project)).sh(script);
  const { exitCode } = await project.sh(`git commit -qam Mine; ${TAKE}`, { reject: false });
  expect(project.read("a").match(/user/g)).toHaveLength(2);
  expect([exitCode === 0, project.read("a").includes("agent")]).toEqual(Array(2).fill(!name.startsWith("stashes")));
});

test("line ends that git converts are not taken for the user's edits", async ({ project }) => {
  project.write({ ".gitattributes": "*.bat text eol=crlf\n", "x.bat": "a\r\nb\r\n" });
  await project.commit();
  await (await forkOf(project)).sh("printf 'a\\r\\nB\\r\\n' > x.bat; git commit -qam Work");
  expect((await project.sh(TAKE)).stderr).toBe("");
  expect(project.read("x.bat")).toBe("a\r\nB\r\n");
});

test("a commit that was looked at, amended and then taken counts as taken", async ({ project, fork }) => {
  await fork.sh(
    "echo 1 > a; git add a; git commit -qm One; fsdiff --commits; echo 2 > a; git commit -qa --amend --no-edit",
  );
  await project.sh(TAKE);
  expect((await project.run("fsfork", "--prune")).stdout).toBe("../proj.1");
});

test("commits that the user drops come again, and those that they squash do not", async ({ project, fork }) => {
  await fork.sh("echo 1 > a; git add a; git commit -qm One; echo 2 > a; git commit -qam Two");
  await project.sh(
    `${TAKE}; git reset -q --hard HEAD~2; ${TAKE}; fsdiff --commits; git reset --soft HEAD~2; git commit -qm Both`,
  );
  expect(project.read("a")).toBe("2\n");
  expect((await fork.run("fsdiff", "--commits")).stdout).toBe("");
});

test("what --commits cannot carry is named", async ({ project, fork }) => {
  await fork.sh("git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib; git commit -qm Move");
  expect((await fork.run("fsdiff", "--commits")).stderr).toContain("left out the move of 1 submodule: lib");
  await fork.sh("git switch -q --detach HEAD~");
  expect((await project.run("fsdiff", "--commits")).stderr).toContain("it has 1 on other branches");
});
