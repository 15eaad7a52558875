import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { modeOf, readTree } from "../fixtures/files.ts";
import { lacks } from "../fixtures/needs.ts";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { DAY, eventually, exactly, MINUTE, manyFiles, rot, test, testOnDisk } from "./stores.ts";

test("a snapshot is a plain, exact copy of everything, in a private store beside the source", async ({ source }) => {
  source.write({ ".gitignore": "*.log\n", "debug.log": "x", dangling: { link: "/nowhere" }, "a\nb": "newline" });
  fs.writeFileSync(Buffer.concat([Buffer.from(`${source.path}/`), Buffer.from([0xff, 0xfe])]), "not UTF-8");
  await source.sh("git init -q; mkdir empty; chmod 750 src/lib.js; touch -d '2001-02-03 04:05:06.789012' README.md");
  await source.sh("chmod 555 src");
  const taken = await source.take();
  expect(taken.path).toBe(join(source.store.path, taken.name));
  expect(taken.name).toMatch(/^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.\d{3}Z$/);
  expect(exactly(taken.path)).toEqual(exactly(source.path));
  expect(modeOf(source.store.path)).toBe(0o700);
  await source.expectSound();
});

test("unchanged files are links to the snapshot before, and never to the source", async ({ source }) => {
  const first = await source.take();
  source.write({ "src/main.js": "edited\n" });
  const second = await source.take();
  const inode = (place, path) => fs.statSync(join(place.path, path)).ino;
  expect(inode(second, "README.md")).toBe(inode(first, "README.md"));
  expect(fs.statSync(join(source.path, "README.md")).nlink).toBe(1);
  expect([first.read("src/main.js"), second.read("src/main.js")]).toEqual(["one\n", "edited\n"]);
  expect(exactly(second.path)).toEqual(exactly(source.path));
});

test("nothing is added when nothing changed, though a lock file came and went or ctime moved", async ({ source }) => {
  const first = await source.take();
  await source.sh("touch src/lock; rm src/lock; ln README.md ../other-name");
  const again = await source.snapshot();
  expect([again.stdout, source.names()]).toEqual([first.path, [first.name]]);
  expect(again.stderr).toContain("nothing has changed");
  source.write({ "README.md": "edited" });
  expect(exactly((await source.take()).path)).toEqual(exactly(source.path));
});

test("a change of mode alone is a new snapshot, and the older one keeps the old mode", async ({ source }) => {
  await source.sh("chmod 644 README.md; chmod 755 src");
  const first = await source.take();
  await source.sh("chmod 600 README.md");
  const second = await source.take();
  await source.sh("chmod 700 src");
  const third = await source.take();
  const modes = (path) => [first, second, third].map((place) => modeOf(join(place.path, path)));
  expect(modes("README.md")).toEqual([0o644, 0o600, 0o600]);
  expect(modes("src")).toEqual([0o755, 0o755, 0o700]);
});

test("an edit that keeps size and mtime is a new snapshot", async ({ source }) => {
  await source.take();
  rot(join(source.path, "README.md"));
  expect((await source.take()).read("README.md")).toBe('" proj\n');
});

test.skipIf(lacks("python3"))("a write through mmap that leaves ctime alone is a new snapshot", async ({ source }) => {
  source.travel(-2 * MINUTE);
  const script = `
import mmap, sys
with open("README.md", "r+b") as file:
    view = mmap.mmap(file.fileno(), 0)
    for line in sys.stdin:
        view[0] = ord(line[0])`;
  const writer = source.run("python3", "-c", script, { stdio: "pipe" });
  for (const letter of "AB") {
    writer.stdin.write(`${letter}\n`);
    await eventually(() => expect(source.read("README.md")[0]).toBe(letter));
    expect((await source.take()).read("README.md")[0]).toBe(letter);
  }
  writer.stdin.end();
  await writer;
});

testOnDisk("a sparse file stays sparse, in the store and when it is restored", async ({ source }) => {
  await source.sh("truncate -s 64M disk.img; echo middle | dd of=disk.img bs=1 seek=9000000 conv=notrunc status=none");
  const taken = await source.take();
  await source.sh("mv disk.img ..; snapshot restore latest");
  for (const place of [taken, source]) {
    expect(fs.statSync(join(place.path, "disk.img")).blocks).toBeLessThan(1024);
    await place.run("cmp", "disk.img", join(source.path, "../disk.img"));
  }
});

test("a file that never stops changing is saved as read, and named", async ({ source }) => {
  source.write({ "live.db": Buffer.alloc(12 * 2 ** 20) });
  const script = `const fs = require("fs"), fd = fs.openSync("live.db", "r+"), end = performance.now() + 1e5;
    while (performance.now() < end) fs.writeSync(fd, String(Math.random()), 0);`;
  const writer = source.run("node", "-e", script, { reject: false });
  try {
    await eventually(async () => {
      expect((await source.snapshot("--keep", "1")).stderr).toContain("saved as last read: live.db");
    });
    await source.expectSound();
  } finally {
    writer.kill("SIGKILL");
    await writer;
  }
  await source.run("cmp", "live.db", join((await source.take()).path, "live.db"));
});

testOnDisk("unreadable files are named, the rest is saved, and the status says so", async ({ world, source }) => {
  source.write({ secret: "s", "closed/file": "c" });
  const user = unprivileged(world);
  await source.sh("chmod 000 secret closed; mkfifo pipe", user);
  for (let round = 0; round < 2; round++) {
    const { exitCode, stdout, stderr } = await source.snapshot({ ...user, reject: false });
    expect(exitCode).toBe(1);
    expect(stderr).toContain("secret: unreadable");
    expect(stderr).toContain("closed: unreadable");
    expect(Object.keys(readTree(stdout))).toEqual(["README.md", "src/lib.js", "src/main.js"]);
  }
  expect(source.names()).toHaveLength(1);
  await source.sh("chmod 700 secret closed", user);
  const { stdout, stderr } = await source.snapshot(user);
  expect(readTree(stdout)).toMatchObject({ secret: "+x s", "closed/file": "c" });
  expect(stderr).toContain("FIFOs and devices: pipe");
});

test("what is past a limit is named in little memory, and does not stop the rest from being saved", async ({
  source,
}) => {
  fs.mkdirSync(join(source.path, "d/".repeat(510)), { recursive: true });
  source.write({ ".backupignore": "", "src/.backupignore": `${"x".repeat(200_000)}\n${"*a".repeat(400)}\n` });
  fs.truncateSync(join(source.path, ".backupignore"), 2 ** 25);
  const capped = { env: { NODE_OPTIONS: "--max-old-space-size=24" } };
  const { exitCode, stdout, stderr } = await source.snapshot({ ...capped, reject: false });
  expect([exitCode, source.at(stdout).read("README.md")]).toEqual([1, "# proj\n"]);
  for (const cause of ["too deep", "larger than 256 KiB", "longer than 1024 bytes", "too many stars"]) {
    expect(stderr).toContain(cause);
  }
});

test("a store inside the source never copies itself, and a restore leaves it alone", async ({ source }) => {
  const first = await source.take("--to", "src/.backups");
  expect((await source.take("--to", "src/.backups")).path).toBe(first.path);
  source.write({ new: "x" });
  expect((await source.take("--to", "src/.backups")).has("src/.backups")).toBe(false);
  await source.snapshot("restore", first.name, "--to", "src/.backups");
  expect([source.has("new"), first.has("README.md")]).toEqual([false, true]);
  expect((await source.attempt("--to", "..")).stderr).toContain("cannot be its own source");
});

test("another source's store is refused, but a source and its store can move together", async ({ world, source }) => {
  await source.take();
  world.home.write({ "other/file": "x" });
  const mixed = await world.home.run("snapshot", "other", "--to", "backups-proj", { reject: false });
  expect([mixed.exitCode, source.names().length]).toEqual([1, 1]);
  expect(mixed.stderr).toContain(`holds the snapshots of ${source.path}`);
  await world.home.sh("mkdir moved; mv proj backups-proj moved");
  expect((await world.home.at("moved/proj/src").run("snapshot")).stderr).toContain("nothing has changed");
});

test("in a subfolder it takes the enclosing repository", async ({ source }) => {
  await source.git("init", "-q");
  expect((await source.at("src").run("snapshot")).stdout).toContain(source.store.path);
});

test("order is kept when the clock or the time zone moves back", async ({ source }) => {
  const names = [];
  for (const [at, step] of [0, -DAY, 0, 1000, 3 * DAY].entries()) {
    source.travel(step);
    source.write({ "README.md": `version ${at}` });
    names.push((await source.take({ env: { TZ: at % 2 ? "Pacific/Honolulu" : "Asia/Tokyo" } })).name);
  }
  expect(source.names()).toEqual(names);
  expect((await source.list()).map(({ name }) => name)).toEqual(names);
  expect((await source.snapshot("path", "latest~3")).stdout).toContain(names[1]);
});

test("several commands at once make one snapshot of one state", async ({ source }) => {
  const taken = await Promise.all(Array.from({ length: 4 }, () => source.take()));
  expect(source.names()).toEqual([...new Set(taken.map(({ name }) => name))]);
  expect(source.names()).toHaveLength(1);
});

test("a large tree is copied by several threads, and an edit rewrites little of its manifest", async ({ source }) => {
  for (let at = 0; at < 6; at++) source.write(manyFiles(`part${at}`, 500));
  const first = await source.take();
  await source.sh("echo edit >> part3/7.txt; rm part5/9.txt");
  const second = await source.take();
  expect(exactly(second.path)).toEqual(exactly(source.path));
  const pages = (name) => fs.readdirSync(join(source.store.path, ".paddock", name)).filter((file) => /gz$/.test(file));
  expect(pages(first.name).length).toBeGreaterThan(8);
  expect(pages(second.name).filter((file) => !pages(first.name).includes(file)).length).toBeLessThanOrEqual(3);
  await source.expectSound();
});

test("wrong calls end with 2, name the cause and make no store", async ({ source }) => {
  for (const [cause, ...args] of [
    ["--keep", "--keep", "0"],
    ["--method", "--method", "fat"],
    ["with a unit", "--max-size", "10"],
    ["--every", "--every", "soon"],
    ["--every", "--every", "0"],
    ["--skip-first", "--skip-first"],
    ["--keep", "list", "--keep", "3"],
    ["WHEN", "restore"],
  ]) {
    expect(await source.attempt(...args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
  }
  expect((await source.attempt("lsit")).stderr).toContain("the subcommands are list");
  expect(source.store.has(".")).toBe(false);
});
