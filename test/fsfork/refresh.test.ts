import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { forkOf, test } from "../fixtures/world.ts";

const stat = (place, name) => fs.lstatSync(join(place.path, name), { bigint: true });

test("a refresh brings files, modes and git up to the source, and touches nothing else", async ({ project, fork }) => {
  await project.sh(
    "git switch -qc next; git rm -qr src; echo file > src; mkdir -p a/b; ln -s x a/link; git add -A; git commit -qm Next; echo dirty > a/b/c; chmod 600 .gitignore",
  );
  const untouched = stat(fork, "README.md");
  await project.run("fsfork", "--refresh", fork.path);
  expect(readTree(fork.path, { exact: true })).toEqual(readTree(project.path, { exact: true }));
  expect(stat(fork, "README.md").ctimeNs).toBe(untouched.ctimeNs);
  for (const args of [["status", "-sb"], ["log"]]) expect(await fork.git(...args)).toBe(await project.git(...args));
  expect((await fork.run("fsdiff", "--all")).stdout).toBe("");
  fork.write({ "a/b/c": "changed\n" });
  expect((await fork.run("fsdiff")).stdout).toContain("-dirty\n+changed");
});

test("applied files are not written again, and later patches start from them", async ({ project, fork }) => {
  fork.write({ "README.md": "one\n" });
  await project.sh("fsdiff ../proj.1 | git apply");
  const applied = stat(fork, "README.md");
  await fork.sh("fsfork --refresh .; true");
  expect(stat(fork, "README.md").ctimeNs).toBe(applied.ctimeNs);
  fork.write({ "README.md": "two\n" });
  expect((await fork.run("fsdiff", "--all")).stdout).toContain("-one\n+two");
});

test("ignored files stay, and what changed is newer than they are", async ({ project, fork }) => {
  fork.write({ "src/main.js": "agent\n" });
  fork.write({ "node_modules/built.js": "from the agent's version", "notes.log": "mine" });
  await project.run("fsfork", "--refresh", "--force", fork.path);
  expect(fork.read("notes.log")).toBe("mine");
  expect(fork.read("src/main.js")).toBe(project.read("src/main.js"));
  expect(stat(fork, "src/main.js").mtimeNs).toBeGreaterThan(stat(fork, "node_modules/built.js").mtimeNs);
});

test.for([
  ["an edit", "echo x >> README.md"],
  ["a commit", "git commit -q --allow-empty -m X"],
  [
    "an ignored file that the source now tracks",
    "echo mine > a.log; cd ../proj; echo theirs > a.log; git add -f a.log",
  ],
])("%s stops a refresh unless it is forced", async ([, script], { project, fork }) => {
  await fork.sh(script);
  const before = readTree(fork.path, { skip: [] });
  expect((await project.run("fsfork", "--refresh", fork.path, { reject: false })).exitCode).toBe(1);
  expect(readTree(fork.path, { skip: [] })).toEqual(before);
  await project.run("fsfork", "--refresh", "--force", fork.path);
  expect(readTree(fork.path)).toEqual(readTree(project.path));
  expect((await project.run("fsfork", "-l")).stdout).toMatch(/unchanged$/);
});

test("a refresh writes through no link, and into read-only and closed folders", async ({ project, world }) => {
  project.write({ "ro/file": "1", "closed/file": "1" });
  const fork = await forkOf(project);
  world.write({ "outside/keep": "" });
  project.write({ "ro/file": "2" });
  await fork.sh(
    `rm -rf src .git; ln -s ${world.path}/outside src; ln -s ${world.path}/outside .git; chmod 555 ro; chmod 0 closed`,
  );
  await project.run("fsfork", "--refresh", "--force", fork.path, unprivileged(world));
  expect(fs.readdirSync(join(world.path, "outside"))).toEqual(["keep"]);
  expect(readTree(fork.path)).toEqual(readTree(project.path));
});

test("the base lets go of contents and history that a refresh has replaced", async ({ project }) => {
  const fork = await forkOf(project);
  for (let round = 0; round < 3; round++) {
    await project.sh(
      "head -c 1000000 /dev/urandom > big; git add big; git commit -q --amend -m Big; git reflog expire --expire=now --all; git gc -q --prune=now",
    );
    await project.run("fsfork", "--refresh", fork.path);
  }
  expect(Number.parseInt((await fork.sh("du -sk ../.proj.1.base")).stdout, 10)).toBeLessThan(2500);
  await fork.git("fsck");
});

test("a refresh that is killed is finished by the next, with no --force", async ({ project }) => {
  const files = (text) => Object.fromEntries(Array.from({ length: 1500 }, (_, n) => [`d/${n}`, `${text} ${n}\n`]));
  project.write(files("old"));
  const fork = await forkOf(project);
  project.write(files("new"));
  const running = project.run("fsfork", "--refresh", fork.path, { reject: false });
  while (fork.read("d/0") === "old 0\n");
  running.kill("SIGKILL");
  await running;
  expect((await fork.run("fsdiff")).stdout).toBe("");
  await project.run("fsfork", "--refresh", fork.path);
  expect(readTree(fork.path)).toEqual(readTree(project.path));
});

test("whatever both sides do, a forced refresh makes the fork the source, with nothing to hand out", async ({
  project,
  fork,
}) => {
  const path = fc.array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
  const action = fc.constantFrom(
    "echo $RANDOM > $p",
    "echo same > $p",
    "mkdir $p",
    "ln -s ../a $p",
    "echo same > $p; chmod +x $p",
    ":",
  );
  const steps = fc.array(fc.tuple(path, action), { maxLength: 6 });
  const script = (list) =>
    list
      .map(
        ([p, act]) =>
          `p=${p}; d=$p; while d=$(dirname $d); [ $d != . ]; do [ -d $d -a ! -L $d ] || rm -f $d 2>/dev/null || :; done; mkdir -p $(dirname $p) && rm -rf $p && { ${act}; }`,
      )
      .join("\n");
  await fc.assert(
    fc.asyncProperty(steps, steps, async (ours, theirs) => {
      await Promise.all([fork.sh(`${script(ours)}\ntrue`), project.sh(`${script(theirs)}\ntrue`)]);
      await project.run("fsfork", "--refresh", "--force", fork.path);
      expect(readTree(fork.path)).toEqual(readTree(project.path));
      await fork.sh("find . -path ./.git -prune -o -exec touch -h {} +");
      expect((await project.run("fsfork", "-l")).stdout).toMatch(/unchanged$/);
    }),
    { numRuns: 15 },
  );
});
