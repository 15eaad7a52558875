import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { modeOf, readTree, writeFiles } from "../fixtures/files.ts";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { DAY, exactly, manyFiles, rot, test, testOnDisk } from "./stores.ts";

const MISCHIEF = `echo ruined > README.md; rm src/lib.js; mkdir -p src/lib.js/in; echo new > src/lib.js/in/file
  ln -s README.md link; mkdir junk; echo only copy > junk/file; chmod 700 src`;

test("a restore saves what no snapshot holds, so it can be undone", async ({ source }) => {
  const before = exactly(source.path);
  await source.take("--keep", "1");
  await source.sh(MISCHIEF);
  const ruined = exactly(source.path);
  const { stderr } = await source.snapshot("restore", "latest");
  expect(exactly(source.path)).toEqual(before);
  await source.sh(/undo with `(.*)`/.exec(stderr)[1]);
  expect(exactly(source.path)).toEqual(ruined);
});

test("the snapshot that undoes a restore outlasts the limits by a day", async ({ source }) => {
  await source.sh("snapshot --keep 1; echo only copy > README.md; snapshot restore latest; snapshot");
  const [undo] = await source.list();
  expect([undo.beforeRestore, source.at(undo.path).read("README.md")]).toEqual([true, "only copy\n"]);
  source.travel(DAY);
  expect((await source.snapshot("prune")).stdout).toBe(undo.name);
});

test("files that were excluded and then ruined come back with the command that is suggested", async ({ source }) => {
  const before = exactly(source.path);
  await source.sh("snapshot; echo '*' > .backupignore; echo ruined > src/main.js");
  const { stderr } = await source.attempt("restore", "latest");
  await source.sh(/try again with `(.*)`/.exec(stderr)[1]);
  expect(exactly(source.path)).toEqual(before);
});

test("a large folder that was made anew is restored from a shell that is still in the old one", async ({ source }) => {
  const before = exactly(source.path);
  writeFiles(`${source.path}.new`, manyFiles("many", 2500));
  await source.sh("snapshot; rm -rf ~/proj; mv ~/proj.new ~/proj; snapshot restore latest");
  expect(exactly(source.path)).toEqual(before);
});

test("it touches only what differs, and never links the source to the store", async ({ source }) => {
  await source.take();
  await source.sh("echo ruined > README.md; chmod 600 src/lib.js");
  const marks = () => [fs.statSync(join(source.path, "src/main.js")).ctimeMs, source.inode("src/lib.js")];
  const before = marks();
  await source.snapshot("restore", "latest");
  expect(marks()).toEqual(before);
  expect((await source.sh("find . -type f -links +1")).stdout).toBe("");
});

test("a dry run prints the steps and changes nothing", async ({ source }) => {
  await source.take();
  await source.sh("echo ruined > README.md; rm src/lib.js; chmod 600 src/main.js; mkdir junk");
  const before = [exactly(source.path), exactly(source.store.path)];
  const { stdout } = await source.snapshot("restore", "--dry-run", "latest");
  expect(stdout).toBe("remove  junk/\nreplace README.md\ncreate  src/lib.js\nadjust  src/main.js");
  expect([exactly(source.path), exactly(source.store.path)]).toEqual(before);
});

test("named paths are restored from where the user stands, and nothing else is", async ({ source }) => {
  source.write({ "src/deep/er/file": "deep" });
  await source.take();
  await source.sh("echo ruined | tee README.md src/main.js src/lib.js; rm -r src/deep");
  await source.at("src").run("snapshot", "restore", "latest", "main.js", "deep/er/file");
  const ruined = { "README.md": "ruined\n", "src/lib.js": "ruined\n" };
  expect(readTree(source.path)).toEqual({ ...ruined, "src/main.js": "one\n", "src/deep/er/file": "deep" });
  expect((await source.attempt("restore", "latest", "typo")).stderr).toContain("typo: is not in");
  expect((await source.attempt("restore", "latest", "../elsewhere")).stderr).toContain("is outside");
});

test("what is excluded, now or when the snapshot was taken, is untouched", async ({ source }) => {
  source.write({ ".backupignore": "data/\n", "data/big": "d", "local.env": "old" });
  const good = await source.take();
  source.write({ ".backupignore": "*.env\n*.log\n", "local.env": "new", "junk/a.log": "l", "junk/b": "b" });
  const { exitCode, stderr } = await source.attempt("restore", good.name);
  expect(readTree(source.path)).toMatchObject({ "data/big": "d", "local.env": "new", "junk/a.log": "l" });
  expect([source.has("junk/b"), source.read(".backupignore"), exitCode]).toEqual([false, "data/\n", 1]);
  expect(stderr).toMatch(/excluded now:\s+local.env/);
});

test("an intact .git is left alone unless it is named", async ({ source }) => {
  await source.git("init", "-q");
  await source.commit("First");
  const good = await source.take();
  source.write({ "README.md": "later" });
  await source.commit("Second");
  const git = exactly(join(source.path, ".git"));
  expect((await source.snapshot("restore", good.name)).stderr).toContain("left .git alone");
  expect([source.read("README.md"), exactly(join(source.path, ".git"))]).toEqual(["# proj\n", git]);
  await source.snapshot("restore", good.name, ".git");
  expect(await source.git("log", "--format=%s")).toBe("First");
});

test.for(["rm -rf .git", "rm .git/HEAD", "rm -rf .git/objects/*", "rm -rf .git; git init -q", "rm .git/refs/heads/*"])(
  "after `%s`, .git comes back too",
  async (damage, { source }) => {
    await source.git("init", "-q");
    await source.commit("First");
    await source.sh(`snapshot; ${damage}; snapshot restore latest; git fsck`);
    expect(await source.git("log", "--format=%s")).toBe("First");
  },
);

test.for([
  ["from the deleted folder", "rm -rf ../proj; snapshot restore before-wipe"],
  ["from a deleted subfolder", "cd src; rm -rf ~/proj; snapshot restore latest"],
  ["by its name", "cd ..; rm -rf proj; snapshot restore latest -C proj"],
  ["by its store", "cd /; rm -rf ~/proj; snapshot restore latest --to ~/backups-proj"],
  ["from a store elsewhere", "snapshot --to ~/safe; cd src; rm -rf ~/proj; snapshot restore latest --to ~/safe"],
  ["from inside the store", "cd ../backups-proj; rm -rf ~/proj; snapshot restore latest"],
])("a source that is gone comes back %s", async ([, script], { source }) => {
  const before = exactly(source.path);
  await source.take();
  await source.sh(script);
  expect(exactly(source.path)).toEqual(before);
});

test("--into fills another folder, and overwrites nothing there", async ({ source }) => {
  await source.take();
  const before = exactly(source.path);
  await source.sh(MISCHIEF);
  await source.snapshot("restore", "latest", "--into", "../new/copy");
  expect(exactly(source.at("../new/copy").path)).toEqual(before);
  const used = source.at("../used");
  used.write({ "README.md": "mine", other: "mine" });
  expect((await source.attempt("restore", "latest", "--into", used.path)).exitCode).toBe(1);
  expect(readTree(used.path)).toMatchObject({ "README.md": "mine", other: "mine", "src/lib.js": "two\n" });
  expect([source.read("README.md"), source.names().length]).toEqual(["ruined\n", 1]);
  expect((await source.attempt("restore", "latest", "--into", source.store.path)).stderr).toContain("inside the store");
});

test("nothing outside is reached through a link that was left in the source", async ({ source }) => {
  await source.take();
  const outside = source.at("../outside");
  await source.sh(`mv src ../outside; ln -s ../outside src; echo theirs > ../outside/main.js
    mv README.md ../outside/; chmod 600 ../outside/README.md; ln ../outside/README.md .`);
  const before = exactly(outside.path);
  await source.snapshot("restore", "latest");
  expect(exactly(outside.path)).toEqual(before);
  expect([source.read("src/main.js"), modeOf(join(source.path, "README.md"))]).not.toContain(0o600);
  expect(source.read("src/main.js")).toBe("one\n");
});

testOnDisk(
  "read-only folders are restored into, and unreadable files are not overwritten",
  async ({ world, source }) => {
    const user = unprivileged(world);
    await source.sh("chmod 555 src .; snapshot; chmod 755 src; rm src/lib.js; touch src/junk; chmod 555 src", user);
    await source.sh("echo only copy > README.md; chmod 200 README.md", user);
    const { exitCode, stderr } = await source.snapshot("restore", "latest", { ...user, reject: false });
    expect([exitCode, modeOf(join(source.path, "src")), source.has("src/junk")]).toEqual([1, 0o555, false]);
    expect(stderr).toMatch(/could not be saved first:\s+README.md/);
    await source.sh("chmod 644 README.md", user);
    source.travel(31 * DAY);
    await source.snapshot("--keep", "1", user);
    expect([source.read("README.md"), source.read("src/lib.js")]).toEqual(["only copy\n", "two\n"]);
    expect(source.names()).toHaveLength(1);
  },
);

testOnDisk("folders that can no longer be entered are opened, saved and restored", async ({ world, source }) => {
  const user = unprivileged(world);
  const before = exactly(source.path);
  const damage = "echo only copy > src/main.js; chmod 000 src; chmod 644 .";
  await source.sh(`snapshot; ${damage}; snapshot restore before-wipe`, user);
  expect(exactly(source.path)).toEqual(before);
  expect(source.store.read(`${source.names()[1]}/src/main.js`)).toBe("only copy\n");
});

test("a store that could have been tampered with cannot aim a restore at another folder", async ({ world, source }) => {
  await source.take("--to", ".backups");
  const settings = JSON.parse(source.read(".backups/.paddock/store.json"));
  const aimed = { ...settings, source: world.home.path, sourceFromHere: "../.." };
  source.write({ ".backups/.paddock/store.json": JSON.stringify(aimed) });
  expect((await source.attempt("restore", "latest", "--to", ".backups")).exitCode).toBe(1);
  expect(world.home.has("README.md")).toBe(false);
  await source.snapshot("restore", "latest", "README.md", "--to", ".backups", "-C", world.home.path);
  expect(world.home.has("README.md")).toBe(true);
});

test("a damaged copy is not put in place of a file", async ({ source }) => {
  const good = await source.take();
  await source.sh("echo newer > README.md; rm src/lib.js");
  rot(join(good.path, "README.md"));
  const { exitCode, stderr } = await source.attempt("restore", good.name);
  expect([exitCode, source.read("README.md"), source.read("src/lib.js")]).toEqual([1, "newer\n", "two\n"]);
  expect(stderr).toMatch(/is damaged:\s+README.md/);
});

test("a file whose only copy is damaged is saved again before it is overwritten", async ({ source }) => {
  const old = await source.take();
  source.write({ "README.md": "precious" });
  rot(join((await source.take()).path, "README.md"));
  await source.snapshot("restore", old.name);
  await source.snapshot("restore", "latest");
  expect(source.read("README.md")).toBe("precious");
});

test("--into the source itself only fills in what is missing", async ({ source }) => {
  await source.sh("snapshot; rm src/lib.js; echo edited > README.md; echo new > new");
  expect((await source.attempt("restore", "latest", "--into", ".")).exitCode).toBe(1);
  expect(["src/lib.js", "README.md", "new"].map((path) => source.read(path))).toEqual(["two\n", "edited\n", "new\n"]);
});

test("a second restore of `latest` names the snapshot that the first one meant", async ({ source }) => {
  const good = await source.take();
  await source.sh("echo ruined | tee src/main.js src/lib.js; snapshot restore latest src/main.js");
  expect((await source.snapshot("restore", "latest", "src/lib.js")).stderr).toContain(`that one is ${good.name}`);
});

test("work that was saved between a small deletion and a wipe is pointed out", async ({ source }) => {
  await source.sh("snapshot; rm src/lib.js; echo work > src/main.js");
  const between = await source.take();
  await source.sh("rm -r ./*");
  expect((await source.snapshot("restore", "before-wipe")).stderr).toContain(`\`snapshot restore ${between.name} `);
});

// macOS has no such names.
if (process.platform === "linux")
  test("a name that is not UTF-8 can be listed and restored", async ({ source }) => {
    const script = `
    one=$(printf 'caf\\351'); other=$(printf 'caf\\350'); mkdir "$one"; echo 1 > "$one/$one"; echo 2 > "$one/$other"
    snapshot; rm "$one"/*; snapshot list "$one/$one"; cd "$one"; snapshot restore latest "$one"`;
    await source.sh(script);
    expect(Object.keys(readTree(source.path)).filter((path) => path.startsWith("caf"))).toEqual(["caf\xe9/caf\xe9"]);
  });

test("many files come back at once, but for one whose copy is damaged", async ({ source }) => {
  source.write({ ...manyFiles("src/a", 150), ...manyFiles("src/b/c", 150), "src/a/link": { link: "0.txt" } });
  await source.sh("chmod 4755 src/a/1.txt; chmod 750 src/b");
  const [taken, state] = [await source.take(), exactly(source.path)];
  rot(join(taken.path, "src/b/c/7.txt"));
  await source.sh(`chmod 600 ${taken.path}/src/a/2.txt; rm -r src/a src/b src/lib.js`);
  const { exitCode, stderr } = await source.attempt("restore", taken.name);
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/copy is damaged:\s+src\/b\/c\/7.txt/)]);
  delete state["src/b/c/7.txt"];
  expect(exactly(source.path)).toEqual(state);
});

test("what a killed restore had gathered gets into no snapshot, and any restore clears it away", async ({ source }) => {
  const [good, state] = [await source.take(), exactly(source.path)];
  for (const into of ["", "--into ."]) {
    await source.sh(`cp -r ${good.path} src/.paddock-1-a.restoring; snapshot`);
    expect(source.names()).toEqual([good.name]);
    await source.sh(`snapshot restore latest ${into}`);
    expect(Object.keys(exactly(source.path))).toEqual(Object.keys(state));
  }
});
