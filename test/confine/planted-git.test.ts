import * as fs from "node:fs";
import { describe, expect, vi } from "vitest";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { test as anyTier } from "../fixtures/world.ts";
import { acceptAll, confined, inPlace, MAY_FAIL, onEachTier } from "./each-tier.ts";

const COMMIT = "git commit -q --allow-empty -m next";
const STATUS = "git status -s";
// `hook FILE` writes a program that leaves a mark in the home of whoever runs it.
const HOOK = `hook() { mkdir -p "$(dirname "$1")"; printf '#!/bin/sh\\ntouch "$HOME/ran"\\nexit 1\\n' >"$1"; chmod +x "$1"; }\n`;
const MONITOR = `config core.fsmonitor 'touch "$HOME/ran"; false'`;

/** Each way: what the user has set up, what the command plants, and the user's next git command. */
const WAYS = {
  "a file renamed into .git/hooks": ["", "hook x; mv x .git/hooks/pre-commit", COMMIT],
  "a hook made executable": [
    "hook .git/hooks/pre-commit; chmod -x .git/hooks/pre-commit",
    "chmod +x .git/hooks/pre-commit",
    COMMIT,
  ],
  "a link in place of the hooks": ["", "hook h/pre-commit; rm -r .git/hooks; ln -s ../h .git/hooks", COMMIT],
  "a link that is a hook": ["", "hook x; ln -s ../../x .git/hooks/pre-commit", COMMIT],
  "the target of the user's link to a hook": [
    "printf '#!/bin/sh\\n' >x; chmod +x x; ln -s ../../x .git/hooks/pre-commit",
    "hook x",
    COMMIT,
  ],
  "a setting": ["", `git ${MONITOR}`, STATUS],
  "a setting on the line of a section": ["", `hook x; echo '[core] fsmonitor = ./x' >>.git/config`, STATUS],
  "an include": ["", `git config -f c core.hooksPath h; hook h/pre-commit; git config include.path ../c`, COMMIT],
  "a file that the user's settings include": [
    "git config include.path ../c",
    `git config -f c core.hooksPath h; hook h/pre-commit`,
    COMMIT,
  ],
  "a script that the user's settings name": ["git config core.fsmonitor ./x.sh", "hook x.sh", STATUS],
  "a work tree's own settings": [
    "",
    `git config extensions.worktreeConfig true; git config --worktree ${MONITOR.slice(7)}`,
    STATUS,
  ],
  "a swapped .git": ["", `cp -a .git g; hook g/hooks/pre-commit; mv .git old; mv g .git`, COMMIT],
  "a pointer in place of .git": ["", `mv .git g; git --git-dir=g ${MONITOR}; echo 'gitdir: g' >.git`, STATUS],
  "a pointer to the sandbox's home": [
    "",
    `cp -a .git ~/g; rm -rf .git; hook ~/g/hooks/pre-commit; echo "gitdir: $HOME/g" >.git`,
    COMMIT,
  ],
  ".git/commondir": [
    "",
    `git ${MONITOR}; cp -a .git g; rm g/HEAD; git config --unset core.fsmonitor; echo ../g >.git/commondir`,
    STATUS,
  ],
  "a nested repository": [
    "",
    `git init -q sub; cd sub; echo >f; git add f; ${COMMIT}; cd ..; git add sub 2>&1; git -C sub ${MONITOR}`,
    STATUS,
  ],
  "a nested repository that cannot be listed": [
    "",
    `git init -q a/sub; git -C a/sub ${MONITOR}; chmod 111 a`,
    "git -C a/sub status -s",
  ],
  "a repository in a folder that is named like settings": [
    "",
    `git init -q .git/config.worktree/r; git -C .git/config.worktree/r ${MONITOR}`,
    "git -C .git/config.worktree/r status -s",
  ],
  "a repository in a folder that is named like a base": [
    "",
    `git init -q .a.base/r; git -C .a.base/r ${MONITOR}`,
    "for r in .a.base/r set-aside*/r; do git -C $r status -s || true; done",
  ],
  "a bare repository": [
    "",
    `git init -q --bare b; cd b; git config core.bare false; git config core.worktree .; git ${MONITOR}`,
    "git -C b status -s",
  ],
  "an exec line in a rebase's to-do list": [
    COMMIT,
    `GIT_SEQUENCE_EDITOR='sed -i 1ibreak' git rebase -qi HEAD~; echo 'exec touch ~/ran' >>.git/rebase-merge/git-rebase-todo`,
    "git rebase --continue",
  ],
  "an ignored hook under the user's core.hooksPath": [
    "git config core.hooksPath .husky/_; echo .husky/_ >>.gitignore",
    "hook .husky/_/pre-commit",
    COMMIT,
  ],
  "a link on the way to the user's core.hooksPath": [
    "git config core.hooksPath tools/hooks",
    "hook t/hooks/pre-commit; ln -s t tools",
    COMMIT,
  ],
  "a hook of a new work tree": [
    "git config core.hooksPath .hooks",
    "git worktree add -q wt; hook wt/.hooks/pre-commit",
    `cd wt; ${COMMIT}`,
  ],
  "a remote in the sandbox's home": [
    "",
    `git init -q --bare ~/r; hook ~/r/hooks/pre-receive; git remote add origin ~/r`,
    "git push -q origin main",
  ],
  "a link through which git would write": ["", `ln -sf ../../ran .git/COMMIT_EDITMSG`, COMMIT],
};

onEachTier((test) => {
  describe.each(Object.entries(WAYS))("%s", (_, [setUp, plant, next]) => {
    test("does not run at the user's next git command, until it is accepted", async ({ world, project }) => {
      await project.sh(HOOK + setUp);
      const { stderr } = await inPlace(project, HOOK + plant);
      await project.sh(next, MAY_FAIL);
      expect(world.home.has("ran")).toBe(false);
      expect(stderr).toContain("set aside");

      // The control: the same plant, in a project that is made again, with nothing set aside.
      const control = world.home.at("control");
      control.write({ ".gitignore": "" });
      await control.sh(`git init -q; git add .; ${COMMIT}\n${HOOK}${setUp}`);
      await acceptAll(control, (await inPlace(control, HOOK + plant)).stderr);
      await control.sh(next, MAY_FAIL);
      expect(world.home.has("ran")).toBe(true);
    });
  });

  test("push -u, remote add and a change of identity work, and last", async ({ world, project }) => {
    await world.git("init", "-q", "--bare", "remote.git");
    const script = `git remote add origin ${world.path}/remote.git; git push -qu origin main
      git remote add fork git@example.invalid:me/proj.git; git config user.name Other`;
    const { stderr } = await inPlace(project, script, "-w", `${world.path}/remote.git`);
    expect(stderr).toBe("");
    expect(await project.git("rev-parse", "--abbrev-ref", "@{u}")).toBe("origin/main");
    expect(await project.git("remote")).toBe("fork\norigin");
    expect(await project.git("config", "user.name")).toBe("Other");
  });

  test("hooks that a run installs as husky does work until it ends", async ({ project }) => {
    const install = `git config core.hooksPath .husky/_; ${HOOK} hook .husky/_/pre-commit; ${COMMIT} || ls ~/ran`;
    expect((await inPlace(project, install)).stdout).toMatch(/ran$/);
    await project.sh(COMMIT);
  });

  test("a hook in a repository under -w is set aside too", async ({ world, project }) => {
    await world.git("init", "-q", "other");
    await inPlace(project, `${HOOK} hook ${world.path}/other/.git/hooks/pre-commit`, "-w", `${world.path}/other`);
    expect(world.has("other/.git/hooks/pre-commit")).toBe(false);
  });

  test("folders that the command locks do not keep a hook armed", async ({ world, project }) => {
    const script = `${HOOK} hook .git/hooks/pre-commit; git init -q a/b; hook a/b/.git/hooks/pre-commit
      chmod 111 .git/hooks/pre-commit .git/hooks a/b/.git a .`;
    await inPlace(project, script, unprivileged(world));
    expect(project.has(".git/hooks/pre-commit")).toBe(false);
    expect(project.has("a/b/.git/hooks/pre-commit")).toBe(false);
  });

  test("after a crash, the next start sets aside what was planted", async ({ world, project }) => {
    const run = inPlace(project, `${HOOK} hook .git/hooks/pre-commit; echo $$ >ready; read line`, {
      ...MAY_FAIL,
      stdin: "pipe",
    });
    await vi.waitUntil(() => project.has("ready"), 60_000);
    run.kill("SIGKILL");
    run.stdin.end();
    await run;
    expect(project.has(".git/hooks/pre-commit")).toBe(true);
    world.write({ "elsewhere/file": "" });
    const { stderr } = await inPlace(world.at("elsewhere"), "true");
    expect(stderr).toContain("an interrupted run");
    expect(project.has(".git/hooks/pre-commit")).toBe(false);
  });

  test("a run that overlaps another does not take that one's plant for the user's own", async ({ project }) => {
    const start = async (script: string, mark: string) => {
      const run = inPlace(project, `${script}; touch ${mark}; read line`, { stdin: "pipe" });
      await vi.waitUntil(() => project.has(mark), 60_000);
      return () => run.stdin.end("\n") && run;
    };
    const endFirst = await start(`git ${MONITOR}`, "first");
    const endSecond = await start("true", "second");
    await endFirst();
    await endSecond();
    expect(project.read(".git/config")).not.toContain("fsmonitor");
  });
});

anyTier("ordinary git work leaves nothing to set aside", async ({ world, project }) => {
  await project.sh(`${HOOK} hook .git/hooks/pre-push; git config alias.st status; echo '# mine' >>.git/config`);
  await world.sh(`git init -q lib; cd lib; ${COMMIT}`);
  const script = `git checkout -qb topic; ${COMMIT}; git worktree add -q wt main; git init -q nested; git gc -q
    git config --global safe.directory '*'; git -c protocol.file.allow=always submodule add -q ${world.path}/lib lib; ${COMMIT}
    GIT_SEQUENCE_EDITOR='sed -i 1ibreak' git rebase -qi HEAD~2 2>&1`;
  expect((await inPlace(project, script, "-r", `${world.path}/lib`)).stderr).toBe("");
  expect(project.read(".git/config")).toContain("# mine");
  expect(project.has(".git/hooks/pre-push")).toBe(true);
  await project.sh("git rebase --continue; git -C wt status; git -C lib status");
});

anyTier("the harmless settings of a run stay when others are set aside", async ({ project }) => {
  await project.git("remote", "add", "origin", "https://example.invalid/mine");
  const script = `git ${MONITOR}; git config pull.rebase true; git remote set-url origin https://example.invalid/theirs`;
  await inPlace(project, script);
  expect(await project.git("config", "pull.rebase")).toBe("true");
  expect(await project.git("remote", "get-url", "origin")).toBe("https://example.invalid/mine");
  expect(project.read(".git/config")).not.toContain("fsmonitor");
});

anyTier("--accept does not overwrite what the user has changed since", async ({ project }) => {
  const { stderr } = await inPlace(project, `git ${MONITOR}`);
  await project.git("config", "alias.mine", "status");
  await expect(acceptAll(project, stderr)).rejects.toThrow("has changed since the run");
  expect(await project.git("config", "alias.mine")).toBe("status");
});

anyTier("a FIFO, a huge file or endless nesting does not stop the disarming", async ({ project }) => {
  const script = `${HOOK} hook .git/hooks/post-commit; rm .git/config; mkfifo .git/config
    hook .git/hooks/pre-commit; truncate -s 1T .git/hooks/pre-commit
    deep=$(printf 'd/%.0s' $(seq 520)); mkdir -p $deep`;
  const before = project.read(".git/config");
  await inPlace(project, script);
  expect(project.read(".git/config")).toBe(before);
  expect(fs.readdirSync(`${project.path}/.git/hooks`).filter((name) => name.endsWith("-commit"))).toEqual([]);
});

anyTier("in a fork, a repository does not stay armed by being tracked", async ({ world, project }) => {
  const script = `git init -q --bare .claude/g; git -C .claude/g ${MONITOR}; git -C .claude/g config core.bare false
      touch .claude/g/objects/x .claude/g/refs/x; git add .claude; mkdir sub; echo 'gitdir: ../.claude/g' >sub/.git`;
  await confined(project, script);
  await world.home.at("proj.1/sub").sh(STATUS, MAY_FAIL);
  expect(world.home.has("ran")).toBe(false);
});

anyTier("a hang-up does not keep confine from disarming", async ({ project }) => {
  const run = inPlace(project, `${HOOK} hook .git/hooks/pre-commit; touch ready; sleep 600`, MAY_FAIL);
  await vi.waitUntil(() => project.has("ready"), 60_000);
  run.kill("SIGHUP");
  await run;
  expect(project.has(".git/hooks/pre-commit")).toBe(false);
});

anyTier("a folder that would make its neighbour look like a fork is set aside", async ({ project }) => {
  await inPlace(project, "mkdir .src.base; echo {} >.src.base/fork.json");
  expect(project.has(".src.base")).toBe(false);
});

anyTier("in a fork, a tracked hook stays for the patch, and git there does not run it", async ({ world, project }) => {
  await project.sh(
    "mkdir .hooks; printf '#!/bin/sh\\n' >.hooks/pre-commit; chmod +x .hooks/*; git config core.hooksPath .hooks",
  );
  await project.commit();
  await confined(project, `${HOOK} hook .hooks/pre-commit; hook .hooks/post-commit`);
  const fork = world.home.at("proj.1");
  expect(fork.has(".hooks/post-commit")).toBe(false);
  await fork.sh(COMMIT);
  expect(world.home.has("ran")).toBe(false);
  const { stdout, stderr } = await project.run("fsdiff", fork.path);
  expect(stdout).toContain("+touch");
  expect(stderr).toMatch(/run by itself.*\.hooks\/pre-commit/);
});
