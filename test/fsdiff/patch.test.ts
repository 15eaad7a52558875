import * as fs from "node:fs";
import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { forkOf, test } from "../fixtures/world.ts";
import { expectRoundTrip, noise, numbered, patchOf } from "./round-trip.ts";

const latin1 = (text: string) => Buffer.from(text, "latin1");

test("a patch is what git writes for the same changes", async ({ project }) => {
  const body = numbered(12, "  step");
  project.write({
    "code.c": `int first()\n{\n${body}}\n\nstatic int second(void)  \n{\n${body}}`,
    "moved from": numbered(30),
    "same.txt": "the same\n",
    "run.sh": "true\n",
    link: { link: "README.md" },
    kind: "a file\n",
    gone: "",
  });
  await project.commit();
  const fork = await forkOf(project);
  await fork.sh(`
    sed 's/step 9/changed/' code.c >new && mv new code.c
    mv same.txt src; chmod +x run.sh; ln -sf src link; ln -sf elsewhere kind; rm gone README.md
    mv "moved from" 'moved "to"'; echo text >"with space"; echo text >$'caf\\xc3\\xa9\\t\\n'; git add -A`);
  for (const context of ["-U0", "-U3", "-U20"]) {
    const options = ["--cached", "--abbrev=10", "-M50", context, "--", ".", ":!gone"];
    const fromGit = await fork.git("-c", "diff.renames=true", "diff", ...options);
    const patch = await patchOf(project, context);
    expect(patch.replace(/diff --git a\/gone.*\n.*\n.*\n/, "")).toBe(`${fromGit}\n`);
  }
  await expectRoundTrip(project, fork);
});

test("binary and empty files, modes, links, and files that became folders or the reverse arrive", async ({
  project,
}) => {
  await project.sh("mkdir -p folder/empty; echo 1 >folder/a; echo 2 >file; ln -s src link; : >empty; echo 3 >filled");
  project.write({ "old.bin": noise(3000, "old"), "gone.bin": noise(70, "gone"), "to-text": "\0" });
  const fork = await forkOf(project);
  await fork.sh(
    "rm -r folder file link gone.bin; echo 4 >folder; chmod +x README.md; echo 5 >empty; : >filled; : >new",
  );
  fork.write({ "file/a": "6\n", "link/a": "7\n", "old.bin": noise(2000, "new"), "new.bin": "\0\x01", "to-text": "8" });
  await project.sh("cp -a . ../start; rmdir ../start/folder/empty");
  await project.at("../start").run("git", "apply", { input: latin1(await patchOf(project)) });
  expect(readTree(project.at("../start").path)).toEqual(readTree(fork.path));
  await project.run("fsdiff", "--apply");
  expect(readTree(project.path)).toEqual(readTree(fork.path));
});

test("every encoding and line end keeps its bytes", async ({ project }) => {
  const files = (word: string) => ({
    crlf: `one\r\n${word}\r\nthree\r\n`,
    mixed: `one\r\n${word}\nthree\rfour\r\n`,
    unended: `one\n${word}`,
    "now ended": word === "old" ? "one" : "one\n",
    utf16: Buffer.from(`\ufeff${word}\r\n`, "utf16le"),
    latin1: latin1(`caf\xe9 ${word}\n`),
    marked: `\ufeff${word}\n`,
    "late nul": `${numbered(2000)}\0${word}\n`,
  });
  project.write(files("old"));
  const fork = await forkOf(project);
  fork.write(files("new"));
  await expectRoundTrip(project, fork);
});

test("a rename with edits, of a binary file, or of letter case alone is a rename", async ({ project }) => {
  project.write({ "notes.txt": numbered(40), "image.bin": noise(20_000), "case.txt": "case\n" });
  const fork = await forkOf(project);
  await fork.sh("mv notes.txt src/; echo more >>src/notes.txt; mv image.bin b.bin; echo >>b.bin; mv case.txt Case.txt");
  const patch = await expectRoundTrip(project, fork);
  expect(patch.match(/^rename to .*/gm)).toEqual(["Case.txt", "b.bin", "src/notes.txt"].map((to) => `rename to ${to}`));
  expect(patch.length).toBeLessThan(1500);
});

test("a file rewritten whole, one 20 MB line, and edits in very large files give a valid patch", async ({
  project,
}) => {
  const [line, large] = [noise(10e6).toString("hex"), Buffer.alloc(30e6, noise(3e6 + 1))];
  project.write({ whole: numbered(50_000, "old"), line, large, long: "\n".repeat(1_100_000) });
  const fork = await forkOf(project);
  fork.write({
    whole: numbered(50_000, "new").trimEnd(),
    line: `${line}!`,
    large: Buffer.concat([large.subarray(0, 1e6), latin1("inserted"), large.subarray(1e6)]),
    long: `x${"\n".repeat(1_100_000)}`,
    added: noise(2_500_000, "added"),
  });
  await project.sh("fsdiff >../patch; git apply ../patch; diff -r -q -x .git . ../proj.1");
  expect(fs.statSync(`${project.path}/../patch`).size).toBeLessThan(45e6);
});

test("a binary patch applies in a SHA-256 repository", async ({ world }) => {
  const project = world.home.at("proj");
  project.write({ data: noise(100) });
  await project.git("init", "-q", "--object-format=sha256");
  const fork = await forkOf(project);
  fork.write({ data: `\0changed` });
  await expectRoundTrip(project, fork);
});

test("an edit that keeps size and mtime is found, as is one in a folder made again", async ({ project, fork }) => {
  await fork.sh(`
    cp -p README.md ../was; echo "# PROJ" >README.md; touch -r ../was README.md
    rm -r src; mkdir src; printf 'one\\n2\\nthree\\n' >src/main.js`);
  expect(await patchOf(project, "--name-status")).toBe("M\tREADME.md\nM\tsrc/main.js\n");
});

test("with no changes there is no output, and a line says so", async ({ project, fork }) => {
  await fork.sh("touch README.md");
  expect(await project.run("fsdiff")).toMatchObject({ stdout: "", stderr: "fsdiff: ../proj.1: no changes to take" });
  await project.sh("fsdiff --exit-code | git apply --allow-empty");
});

test("what the user edits meanwhile is not in the patch", async ({ project, fork }) => {
  project.write({ "src/main.js": "mine\n", "mine.txt": "mine\n" });
  fork.write({ "README.md": "theirs\n" });
  expect(await patchOf(project)).not.toContain("mine");
  await project.sh("fsdiff | git apply");
  expect([project.read("README.md"), project.read("src/main.js")]).toEqual(["theirs\n", "mine\n"]);
});

test("new ignored files and what git would run are left out, and named", async ({ project, fork }) => {
  fork.write({ "run.log": "work\n", "node_modules/a.js": "made again\n", "kept.txt": "kept\n" });
  await fork.sh("git init -q --bare planted; echo evil >planted/hooks/post-checkout; git init -q nested");
  const { stdout, stderr } = await project.run("fsdiff", "--name-status");
  expect(stdout).toContain("A\tkept.txt");
  expect(stdout).not.toMatch(/log|node_modules|config|hooks|HEAD|\.git/);
  expect(stderr).toContain("left out 1 path that git ignores: run.log");
  expect(stderr).toMatch(/from which git could run code: nested\/\.git, planted\/HEAD/);
});

test("nothing that the fork's git configuration names is run", async ({ world, fork }) => {
  fork.write({ "README.md": "changed\n" });
  await fork.commit();
  fork.write({ ".gitattributes": "* filter=x diff=x\n", "src/main.js": "changed\n" });
  for (const key of ["core.fsmonitor", "filter.x.clean", "diff.x.textconv", "diff.external", "core.pager"]) {
    await fork.git("config", key, `touch ${world.path}/ran; cat`);
  }
  for (const form of [[], ["--stat"], ["--commits"], ["--apply"]]) await fork.run("fsdiff", ...form);
  expect(world.has("ran")).toBe(false);
  await fork.run("git", "diff", { reject: false });
  expect(world.has("ran")).toBe(true);
});

test("an unreadable path is named, is not taken for deleted, and fails the run", async ({ world, project, fork }) => {
  fork.write({ "README.md": "changed\n" });
  const user = unprivileged(world);
  fs.chmodSync(`${fork.path}/src`, 0);
  for (const operands of [[fork.path], [project.path, fork.path]]) {
    const result = await project.run("fsdiff", "--name-status", ...operands, { ...user, reject: false });
    expect(result).toMatchObject({ exitCode: 1, stdout: "M\tREADME.md" });
    expect(result.stderr).toContain("1 path that cannot be read: src");
  }
  expect((await project.run("fsdiff", "--exit-code", { ...user, reject: false })).exitCode).toBe(2);
  expect((await project.run("fsdiff", "--apply", { ...user, reject: false })).exitCode).toBe(1);
  expect([project.read("README.md"), project.has("src/main.js")]).toEqual(["changed\n", true]);
});

test("a patch that breaks off is one that git refuses", async ({ project, fork }) => {
  fork.write({ a: numbered(50_000), b: numbered(50_000, "more"), z: "shrinks\n" });
  // The full pipe holds fsdiff up in the first file, while the last one changes.
  const script = "fsdiff . ../proj.1 | { dd bs=1 count=1; : >../proj.1/z; cat; } >../patch";
  expect((await project.sh(script, { reject: false })).stderr).toContain("z: ends sooner than it did");
  expect(project.read("../patch")).toContain("+line 50000\n");
  expect((await project.run("git", "apply", "../patch", { reject: false })).stderr).toContain("corrupt patch");
});
