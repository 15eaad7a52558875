import * as fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect } from "vitest";
import { modeOf, readTree } from "../fixtures/files.ts";
import { isRoot } from "../fixtures/needs.ts";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { forkOf, test } from "../fixtures/world.ts";
import { numbered, patchOf } from "./round-trip.ts";

const apply = (project, ...args) => project.run("fsdiff", "--apply", ...args, { reject: false });
const MARKED = "one\n<<<<<<< source\nmine\n=======\ntheirs\n>>>>>>> fork\nthree\n";

test("the user's edits and the fork's are merged, also across a rename", async ({ project }) => {
  project.write({ old: numbered(20) });
  const fork = await forkOf(project);
  await fork.sh("mv old new; echo theirs >>new; echo four >>src/main.js");
  project.write({ old: `mine\n${numbered(20)}`, "src/main.js": "ONE\ntwo\nthree\n" });
  expect(await apply(project)).toMatchObject({ exitCode: 0, stdout: "", stderr: "fsdiff: applied 3 files to ." });
  expect(project.read("src/main.js")).toBe("ONE\ntwo\nthree\nfour\n");
  expect([project.read("new"), project.has("old")]).toEqual([`mine\n${numbered(20)}theirs\n`, false]);
  expect(await patchOf(project)).toBe("");
});

test("edits that collide get markers, once, however often it runs", async ({ project, fork }) => {
  fork.write({ "src/main.js": "one\ntheirs\nthree\n" });
  project.write({ "src/main.js": "one\nmine\nthree\n" });
  const first = await apply(project);
  expect(first.exitCode).toBe(1);
  expect(first.stderr).toContain("conflicts in 1 file; look for the <<<<<<< markers\n  src/main.js");
  for (const args of [[], ["--all"]]) {
    await apply(project, ...args);
    expect(project.read("src/main.js")).toBe(MARKED);
  }
  project.write({ "src/main.js": "one\nresolved\nthree\n" });
  expect((await apply(project)).exitCode).toBe(0);
  expect(project.read("src/main.js")).toBe("one\nresolved\nthree\n");
});

test("where markers cannot go, the user's file stays and the change stays on offer", async ({ project }) => {
  project.write({ data: "\0base", link: { link: "base" }, removed: "base\n", edited: "base\n" });
  const fork = await forkOf(project);
  await fork.sh("printf '\\0theirs' >data; ln -sf theirs link; echo theirs >removed; rm edited; echo new >new");
  await project.sh("printf '\\0mine' >data; ln -sf mine link; rm removed; echo mine >edited");
  const mine = readTree(project.path);
  for (let round = 0; round < 2; round++) {
    const { exitCode, stderr } = await apply(project);
    expect(exitCode).toBe(1);
    expect(stderr).toContain("did not apply 4 files");
    expect(stderr).toContain("edited: removed in the fork, but you changed it");
    expect(readTree(project.path)).toEqual({ ...mine, new: "new\n" });
  }
  expect(await patchOf(project, "--name-status")).toBe("M\tdata\nD\tedited\nM\tlink\nM\tremoved\n");
});

test("it writes through no link, symbolic or hard", async ({ world, project }) => {
  project.write({ "src/old.js": "old\n" });
  const [fork, outside] = [await forkOf(project), world.home.at("outside")];
  outside.write({ "main.js": project.read("src/main.js"), "old.js": "old\n", "README.md": project.read("README.md") });
  fs.rmSync(`${fork.path}/src/old.js`);
  fork.write({ "src/main.js": "theirs\n", "src/new.js": "new\n", "README.md": "theirs\n", ".gitignore": "theirs\n" });
  await project.sh("rm -r src; ln -s ../outside src; ln -sf ../outside/README.md .; ln .gitignore ../outside/hard");
  const before = readTree(outside.path, { exact: true });
  const { exitCode, stderr } = await apply(project);
  expect([exitCode, project.read(".gitignore")]).toEqual([1, "theirs\n"]);
  expect(stderr).toContain("src/new.js: your src is in the way");
  expect(readTree(outside.path, { exact: true })).toEqual(before);
});

test("a file or folder of the user's that is in the way is kept", async ({ project, fork }) => {
  await fork.sh("rm -r src; for name in src folder empty fifo; do echo theirs >$name; done; mkdir file; : >file/a");
  await project.sh("echo mine >src/mine; mkdir folder empty; echo mine >folder/mine; echo mine >file; mkfifo fifo");
  const { exitCode, stderr } = await apply(project);
  expect(exitCode).toBe(1);
  expect(stderr.match(/your \w+ is in the way/g)).toHaveLength(5);
  expect(["src/mine", "folder/mine", "file"].map(project.read)).toEqual(["mine\n", "mine\n", "mine\n"]);
  expect(fs.readdirSync(`${project.path}/empty`)).toEqual([]);
  expect(fs.statSync(`${project.path}/fifo`).isFIFO()).toBe(true);

  await project.sh("rm -r src/mine folder empty file fifo");
  expect((await apply(project)).exitCode).toBe(0);
  expect(readTree(project.path)).toEqual(readTree(fork.path));
});

test("a folder goes with its last file only if it is gone from the fork", async ({ project }) => {
  project.write({ "gone/deep/a": "a", "emptied/b": "b" });
  await (await forkOf(project)).sh("rm -r gone emptied/b");
  await apply(project);
  expect([project.has("gone"), project.has("emptied")]).toEqual([false, true]);
});

test("a file keeps its owner and permission bits, but for the executable bit", async ({ project, fork }) => {
  await fork.sh("echo x >README.md; chmod 4777 README.md; echo x >.gitignore; echo x >key; chmod 600 key");
  await project.sh("chmod 640 README.md; chmod 464 .gitignore");
  if (isRoot) fs.chownSync(`${project.path}/README.md`, 1234, 5678);
  const { uid, gid } = fs.statSync(`${project.path}/README.md`);
  expect((await apply(project)).exitCode).toBe(0);
  const modes = ["README.md", ".gitignore", "key"].map((name) => modeOf(`${project.path}/${name}`));
  expect(modes).toEqual([0o750, 0o464, 0o600]);
  expect(fs.statSync(`${project.path}/README.md`)).toMatchObject({ uid, gid });
});

test("it gives the fork's bytes whatever autocrlf, eol and filters say", async ({ project }) => {
  project.write({ ".gitattributes": "*.txt eol=crlf\n*.big filter=store\n", "a.txt": "a\r\n", "b.big": "large\n" });
  await project.sh("git config core.autocrlf true; git config filter.store.clean cksum");
  await project.commit();
  const fork = await forkOf(project);
  fork.write({ "a.txt": "a\r\nb\n", "b.big": "larger\n", "new.txt": "unix\n", "README.md": "dos\r\n" });
  await apply(project);
  expect(readTree(project.path)).toEqual(readTree(fork.path));
});

test("PATH takes a part, and leaves the rest for later", async ({ project, fork }) => {
  fork.write({ "README.md": "changed\n", "src/main.js": "changed\n" });
  await apply(project, "--", "src");
  expect(await project.git("status", "--short")).toBe(" M src/main.js");
  expect(await patchOf(project, "--name-status")).toBe("M\tREADME.md\n");
});

test("a folder that cannot be written is named, and the rest is applied", async ({ world, project, fork }) => {
  fork.write({ "src/main.js": "changed\n", zebra: "new\n" });
  const user = unprivileged(world);
  fs.chmodSync(`${project.path}/src`, 0o555);
  const { exitCode, stderr } = await project.run("fsdiff", "--apply", { ...user, reject: false });
  expect([exitCode, project.read("zebra")]).toEqual([1, "new\n"]);
  expect(stderr).toContain("src/main.js: permission denied");
});

test("after a kill every file is whole, and the next run finishes the job", async ({ project }) => {
  const names = Array.from({ length: 400 }, (_, at) => `many/${1000 + at}`);
  const writeAll = (place, text) => place.write(Object.fromEntries(names.map((name) => [name, text])));
  writeAll(project, "one\ntwo\nthree\n");
  writeAll(await forkOf(project), "one\ntheirs\nthree\n");
  writeAll(project, "one\nmine\nthree\n");
  const states = () => new Set(Object.values(readTree(`${project.path}/many`)));

  const running = apply(project);
  while (project.read(names[3]) !== MARKED && running.exitCode === null) await setTimeout(1);
  running.kill("SIGKILL");
  await running;
  for (const name of names) expect([MARKED, "one\nmine\nthree\n"]).toContain(project.read(name));

  await apply(project);
  expect(states()).toEqual(new Set([MARKED]));
  expect(fs.readdirSync(`${project.path}/many`)).toHaveLength(names.length);
  expect(await patchOf(project)).toBe("");
});
