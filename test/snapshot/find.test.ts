import { randomBytes } from "node:crypto";
import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { MINUTE, manyFiles, test } from "./stores.ts";

const MIB = 2 ** 20;

test("list shows what changed in each snapshot, and the space that it alone holds", async ({ source }) => {
  source.write({ shared: randomBytes(MIB), own: randomBytes(2 * MIB) });
  await source.take();
  source.write({ own: randomBytes(MIB), new: "n" });
  await source.take();
  await source.sh("rm own shared");
  await source.take();
  const rows = (list) => list.map((one) => [one.added, one.changed, one.removed, Math.round(one.alone / MIB)]);
  expect(rows(await source.list())).toEqual([
    [5, 0, 0, 2],
    [1, 1, 0, 1],
    [0, 0, 2, 0],
  ]);
  expect((await source.snapshot("list")).stdout).toMatch(/^NAME +LOCAL TIME +AGE +ADDED +CHANGED +REMOVED +ALONE\n/);
  await source.snapshot("prune", "--keep", "2", "--method", "tail");
  expect(rows(await source.list())[0]).toEqual([1, 1, 0, 2]);
});

test("list PATH shows the versions of a file or a folder", async ({ source }) => {
  await source.sh("snapshot; echo x >> README.md; snapshot; echo x >> src/main.js; snapshot; rm src/main.js; snapshot");
  const [first, , third, fourth] = source.names();
  const versions = JSON.parse((await source.at("src").run("snapshot", "list", "--json", "main.js")).stdout);
  expect(versions.map(({ name, change, size }) => [name, change, size])).toEqual([
    [first, "added", 4],
    [third, "changed", 6],
    [fourth, "removed", undefined],
  ]);
  expect((await source.list("src/")).map(({ name }) => name)).toEqual([first, third, fourth]);
  expect((await source.attempt("list", "typo")).stderr).toContain("typo: is in no snapshot");
});

test("WHEN is a name, a prefix, a place from the end, or an age", async ({ source }) => {
  const taken = [];
  for (const minutes of [30, 8, 4]) {
    source.write({ "README.md": `${minutes}` });
    taken.push(await source.take());
    source.travel(minutes * MINUTE);
  }
  const [a, b, c] = taken;
  const meanings = { latest: c, "latest~2": a, "10m": b, "20m": a, [b.name]: b, [a.name.slice(0, 16)]: a, [b.path]: b };
  for (const [when, { path }] of Object.entries(meanings))
    expect((await source.snapshot("path", when)).stdout).toBe(path);
  const mistakes = {
    "latest~3": "the oldest",
    "2d": "no snapshot is that old",
    2: "3 snapshots",
    old: "does not name",
  };
  for (const [when, cause] of Object.entries(mistakes)) {
    expect(await source.attempt("path", when)).toMatchObject({ stdout: "", stderr: expect.stringContaining(cause) });
  }
});

test("agsekit's snapshots in the same folder are listed and restored", async ({ source }) => {
  await source.sh("mkdir ../backups-proj; cp -a . ../backups-proj/20240506-070809");
  const state = readTree(source.path);
  source.store.write({
    "20240506-070809/.inodes": "README.md 1\n",
    "20240507-000000-partial/x": "",
    "backup.pid": "1",
  });
  const listed = await source.list({ env: { TZ: "Asia/Tokyo" } });
  expect(listed).toMatchObject([{ name: "20240506-070809", time: "2024-05-05T22:08:09.000Z", added: null }]);
  source.write({ "README.md": "ruined", junk: "j" });
  await source.snapshot("restore", "202405");
  expect(readTree(source.path)).toEqual(state);
  expect((await source.list("README.md")).map(({ change }) => change)).toEqual(["added", "changed"]);
  expect((await source.snapshot("verify")).stderr).toContain("not checked, having no recorded hashes: 20240506-070809");
});

test("a store that does not say whose it is, is not restored over the current folder", async ({ source }) => {
  source.write({ "../old/20240506-070809/file": "x" });
  expect((await source.attempt("restore", "latest", "--to", "../old")).stderr).toContain(
    "which folder is to be overwritten",
  );
  await source.snapshot("restore", "latest", "--to", "../old", "-C", ".");
  expect(readTree(source.path)).toEqual({ file: "x" });
});

test("names cannot drive the terminal", async ({ source }) => {
  await source.take();
  source.write({ "\x1b]0;title\x07": "x" });
  expect((await source.snapshot("restore", "-n", "latest")).stdout).toBe("remove  \\x1b]0;title\\x07");
});

test("before-wipe is found among agsekit's snapshots, also after it was restored", async ({ source }) => {
  source.write(manyFiles("src", 20));
  const state = readTree(source.path);
  const copy = (hour) => `cp -a . ../backups-proj/20240506-${hour}0000`;
  await source.sh(`mkdir ../backups-proj; ${copy("01")}; ${copy("02")}`);
  expect((await source.attempt("path", "before-wipe")).stderr).toContain("no mass deletion");
  await source.sh(`rm -r src; ${copy("03")}; rm README.md; snapshot restore before-wipe`);
  expect(readTree(source.path)).toEqual(state);
  expect((await source.snapshot("path", "before-wipe")).stdout).toMatch(/020000$/);
});
