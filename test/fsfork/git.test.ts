import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { lacks } from "../fixtures/needs.ts";
import { forkOf, test } from "../fixtures/world.ts";

const STATE = "git status -sb; git for-each-ref; git stash list; git log --oneline; git ls-files -s";
const stateOf = async (place) => (await place.sh(STATE)).stdout;

/** Git sees the same in the fork, and a commit there changes nothing in the folders of the original. */
async function expectOwnRepository(source, ...originals) {
  const before = await stateOf(source);
  const fork = await forkOf(source);
  const trees = () => [source, ...originals].map(({ path }) => readTree(path, { skip: [] }));
  const untouched = trees();
  expect(await stateOf(fork)).toBe(before);
  fork.write({ added: "in the fork\n" });
  await fork.commit();
  await fork.sh("git branch extra; git gc -q --prune=now; git fsck");
  expect(trees()).toEqual(untouched);
  return fork;
}

test("git in a fork has the same HEAD, branches, stashes and index", async ({ project }) => {
  await project.sh(
    "git tag v1; git switch -qc topic; echo a >> README.md; git stash -q; git pack-refs --all; git branch loose",
  );
  await project.sh("echo staged >> README.md; git add README.md; echo unstaged >> README.md; echo new > new");
  await expectOwnRepository(project);
});

test.for([
  ["index version 4", "git update-index --index-version 4"],
  ["a split index", "git update-index --split-index; echo x > x; git add x"],
  ["a file that is only intended to be added", "echo x > x; git add -N x"],
  ["a detached HEAD", "git switch -q --detach"],
  ["a sparse checkout", "git sparse-checkout set --sparse-index docs"],
  ["SHA-256", "rm -rf .git; git init -q --object-format=sha256; git add -A; git commit -qm Start"],
])("a repository with %s forks", async ([, script], { project }) => {
  await project.sh(script);
  await expectOwnRepository(project);
});

test("a linked work tree becomes a repository of its own", async ({ project }) => {
  await project.sh("git worktree add -q ../linked -b side; cd ../linked; echo side > side; git add side");
  const fork = await expectOwnRepository(project.at("../linked"), project);
  expect((await fork.git("worktree", "list")).split("\n")).toHaveLength(1);
});

test("submodules and nested repositories work, each with its own ignore rules", async ({ project, world }) => {
  const library = world.home.at("library");
  library.write({ "lib.log": "tracked\n", ".gitignore": "*.tmp\n" });
  await library.sh("git init -q; git add -A; git commit -qm Library");
  await project.sh(
    "git -c protocol.file.allow=always submodule -q add ../library vendor/lib; git commit -qm Add; git clone -q ../library nested",
  );
  project.write({ "vendor/lib/new.log": "", "vendor/lib/a.tmp": "" });
  const fork = await expectOwnRepository(project);
  expect(["lib.log", "new.log", "a.tmp"].map(fork.at("vendor/lib").has)).toEqual([true, true, false]);
  const before = readTree(project.path, { skip: [] });
  await fork.at("vendor/lib").commit();
  await fork.at("nested").git("commit", "--allow-empty", "-m", "Empty");
  expect(readTree(project.path, { skip: [] })).toEqual(before);
  expect(JSON.parse((await project.run("fsfork", "-l", "--json")).stdout)[0].commits).toBe(3);
});

test("shallow, partial and borrowing clones fork", async ({ project, world }) => {
  await project.sh("echo 2 >> README.md; git commit -qam Second; git config uploadpack.allowFilter true");
  for (const [name, option] of [
    ["shallow", "--depth=1"],
    ["partial", "--filter=blob:none"],
    ["borrowing", `--reference=${project.path}`],
  ]) {
    await world.home.git("clone", "-q", option, `file://${project.path}`, name);
    await expectOwnRepository(world.home.at(name), project);
  }
  await world.home.sh("rm -rf proj borrowing; git -C borrowing.1 fsck");
});

test("a folder with no repository, and a repository with no commits, fork", async ({ world }) => {
  const plain = world.home.at("plain");
  plain.write({ file: "x", ".gitignore": "*.log\n", "a.log": "" });
  expect(Object.keys(readTree((await forkOf(plain)).path, { skip: [] }))).toEqual([".gitignore", "file"]);
  await plain.sh("git init -q; git add file");
  const fork = await forkOf(plain);
  expect(await fork.git("status", "-s")).toBe("A  file\n?? .gitignore");
  await fork.commit();
  expect((await plain.run("fsfork", "-l")).stdout).toContain("has 1 commit");
});

test.for(["merge", "rebase"])("a %s in progress can be finished in the fork alone", async (operation, { project }) => {
  await project.sh(`git switch -qc side; echo side > README.md; git commit -qam Side; git switch -q main
    echo main > README.md; git commit -qam Main; ! git ${operation} side`);
  const before = await project.git("status");
  const fork = await forkOf(project);
  expect(await fork.git("status")).toBe(before);
  await fork.sh(`echo both > README.md; git add README.md; GIT_EDITOR=true git ${operation} --continue`);
  expect(await project.git("status")).toBe(before);
});

test("a folder of a repository gets a repository that shows that folder alone", async ({ project }) => {
  project.write({ "src/main.js": "edited\n", "src/a.log": "" });
  const fork = await forkOf(project, "src");
  expect(await fork.git("rev-parse", "--show-toplevel")).toBe(fork.path);
  expect(await fork.git("status", "-s")).toBe(" M main.js");
  expect(fork.has("a.log")).toBe(false);
  expect(
    (await fork.run("git", "cat-file", "-e", await project.git("rev-parse", "HEAD:README.md"), { reject: false }))
      .exitCode,
  ).toBe(1);
  expect(await project.git("status", "-s")).toBe(" M src/main.js\n?? src.1/");
});

test("history is shared, and outlives the source's", async ({ project, fork }) => {
  expect((await fork.sh("find .git/objects -type f")).stdout).toBe(".git/objects/info/alternates");
  expect((await fork.sh("find ../.proj.1.base/git/0/objects -type f -links 1")).stdout).toBe("");
  await project.sh("rm -rf .git");
  expect(await fork.git("show", "HEAD:README.md")).toBe("# proj");
});

test("credentials stay behind", async ({ project, world }) => {
  await project.sh(`git remote add origin https://user:SECRET@example.invalid/a.git
    git remote add token https://SECRET@example.invalid/b.git; git remote add ssh ssh://git@example.invalid/c.git
    git config http.https://example.invalid/.extraHeader 'Authorization: SECRET'; git config github.token SECRET
    git config url.https://SECRET@example.invalid/.insteadOf ex:; git config credential.helper '!echo SECRET'
    git config openai.key SECRET; git config core.sshCommand 'sshpass -p SECRET ssh'; git remote add slash https://u:SECRET/x@example.invalid/d
    GIT_REFLOG_ACTION='pull https://me:SECRET@example.invalid/a.git' git commit -q --allow-empty -m Pulled
    git config http.proxy me:SECRET@proxy.invalid:80; echo SECRET > .git/FETCH_HEAD; echo SECRET > .git/some-tool`);
  const fork = await forkOf(project);
  expect((await world.home.sh("grep -rl SECRET proj.1 .proj.1.base || true")).stdout).toBe("");
  expect(await fork.git("remote", "get-url", "origin")).toBe("https://example.invalid/a.git");
  expect(await fork.git("remote", "get-url", "ssh")).toBe("ssh://git@example.invalid/c.git");
});

test("git's first look at a fork reads no clean file, and misses no edited one", async ({ project }) => {
  await project.sh(
    "sleep 0.05; git update-index --force-write-index; touch -r README.md .git/time; echo '# PROJ' > README.md; touch -r .git/time README.md",
  );
  const fork = await forkOf(project);
  // diff-files goes by what the index says of each file, and reads none.
  expect(await fork.git("diff-files", "--name-only")).toBe("README.md");
});

test("a fork of a fork does not follow its git folder to another repository", async ({ world, fork }) => {
  const other = world.home.at("other");
  other.write({ secret: "private\n" });
  await other.sh("git init -q; git add -A; git commit -qm Private");
  const id = await other.git("rev-parse", "HEAD:secret");
  await fork.sh(
    `echo ${other.path}/.git/objects >> .git/objects/info/alternates; mkdir sub; echo 'gitdir: ${other.path}/.git' > sub/.git; git cat-file -e ${id}`,
  );
  const second = await forkOf(fork);
  expect(await second.git("log", "--format=%s")).toBe("Start");
  expect(second.has("sub/.git")).toBe(false);
  expect((await second.run("git", "cat-file", "-e", id, { reject: false })).exitCode).toBe(1);
});

test.skipIf(lacks("git-lfs"))("files in LFS can be checked out again in a fork", async ({ project }) => {
  await project.sh(
    "git lfs install --local; git lfs track '*.bin'; echo large > a.bin; git add -A; git commit -qm Large",
  );
  const fork = await forkOf(project);
  await fork.sh("rm a.bin; git checkout a.bin");
  expect(fork.read("a.bin")).toBe("large\n");
});
