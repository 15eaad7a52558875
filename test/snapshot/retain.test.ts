import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { expect } from "vitest";
import { DAY, exactly, MINUTE, manyFiles, test } from "./stores.ts";

/** Takes `count` snapshots, each after an edit and a pause. */
async function work(source, count: number, pause = 5 * MINUTE, ...args) {
  const names = [];
  for (let round = 0; round < count; round++) {
    source.travel(pause);
    source.write({ "notes.txt": `${Math.random()}` });
    names.push((await source.take(...args)).name);
  }
  return names;
}

test("tail keeps the newest, and the store remembers its settings", async ({ source }) => {
  await source.take("--keep", "2", "--method", "tail");
  const names = await work(source, 3);
  expect(source.names()).toEqual(names.slice(-2));
  expect(fs.readdirSync(source.store.at(".paddock").path).filter((name) => name.endsWith("Z"))).toEqual(source.names());
  await source.expectSound();
});

test("after a day with no snapshot, thinning still keeps old ones", async ({ source }) => {
  const old = await work(source, 6, 60 * MINUTE, "--keep", "6");
  source.travel(DAY);
  const recent = await work(source, 5);
  expect(source.names()).toHaveLength(6);
  expect(source.names()).toEqual(expect.arrayContaining([old[0], ...recent.slice(-3)]));
});

test("prune shows what it would delete, and a dry run changes nothing", async ({ source }) => {
  const names = await work(source, 4);
  const limits = ["--keep", "2", "--method", "tail"];
  expect((await source.snapshot("prune", "-n", ...limits)).stdout.split("\n")).toEqual(names.slice(0, 2));
  await source.snapshot("prune");
  expect(source.names()).toEqual(names);
  await source.snapshot("prune", ...limits);
  expect(source.names()).toEqual(names.slice(2));
});

test("--max-size drops the snapshots that take the room, and never the newest", async ({ source }) => {
  const [first] = await work(source, 1);
  source.write({ large: randomBytes(2 ** 21) });
  await work(source, 2);
  await source.sh("rm large");
  const [last] = await work(source, 1, MINUTE, "--max-size", "1M");
  expect(source.names()).toEqual([first, last]);
  expect((await source.snapshot("--max-size", "1K")).stderr).toContain("more than --max-size");
  expect(source.names()).toEqual([last]);
});

test("other people's folders in the store are never deleted", async ({ source }) => {
  const others = ["photos/a", "20200101-120000/a", "2020-01-01T12-00-00.000Z/a", "20200101-130000-partial/a"];
  source.store.write(Object.fromEntries(others.map((path) => [path, "theirs"])));
  await work(source, 3, MINUTE, "--keep", "1", "--max-size", "1K");
  for (const path of others) expect(source.store.read(path)).toBe("theirs");
});

test.for([
  ["the source is wiped", "rm -rf ./*"],
  [".backupignore excludes most of it", "echo 'src/' > .backupignore"],
  ["its files are emptied", "truncate -s 0 src/*"],
  ["its repository is deleted", "rm -rf .git"],
])("when %s, the snapshot before is announced and outlasts the limits by 30 days", async ([, damage], { source }) => {
  source.write(manyFiles("src", 20));
  await source.git("init", "-q");
  const good = await source.take("--keep", "1", "--max-size", "1K");
  const state = exactly(source.path);
  await source.sh(damage);
  expect((await source.snapshot("path", "before-wipe")).stdout).toBe(good.path);
  expect((await source.snapshot()).stderr).toContain(`${good.name}, the last snapshot before it, is kept for 30 days`);
  await work(source, 2, 14 * DAY);
  expect(exactly((await source.snapshot("path", "before-wipe")).stdout)).toEqual(state);
  expect((await source.list())[0]).toMatchObject({ name: good.name, beforeWipe: true });
  await work(source, 1, 3 * DAY);
  expect(source.names()).not.toContain(good.name);
});

test("reinstalling node_modules, packing git's objects and moving a folder are no wipe", async ({ source }) => {
  source.write({ ...manyFiles("node_modules/dep", 100), ...manyFiles("src", 30) });
  await source.git("init", "-q");
  await source.commit();
  await source.take("--keep", "1");
  await source.sh("rm -r node_modules; git gc -q; mv src lib");
  expect((await source.snapshot()).stderr).toBe("");
  expect(source.names()).toHaveLength(1);
  expect((await source.attempt("path", "before-wipe")).stderr).toContain("no mass deletion");
});

test("a snapshot taken in the middle of a wipe is not mistaken for the one before it", async ({ source }) => {
  source.write({ ...manyFiles("a", 8), ...manyFiles("b", 30) });
  const whole = await source.take();
  await source.sh("rm -r a; snapshot; rm -r b; snapshot; rm -r src README.md; snapshot --keep 1");
  expect((await source.snapshot("path", "before-wipe")).stdout).toBe(whole.path);
});

test("a download that is larger than --max-size does not cost the history", async ({ source }) => {
  const good = await source.take("--max-size", "1M");
  source.write({ "README.md": "ruined\n", large: randomBytes(2 ** 21) });
  expect((await source.snapshot()).stderr).toContain("more than --max-size");
  expect(good.read("README.md")).toBe("# proj\n");
});

test("a repository that is deleted and made anew is a wipe, though it looks intact", async ({ source }) => {
  await source.git("init", "-q");
  await source.commit();
  source.write({ "README.md": "more\n" });
  await source.commit();
  const good = await source.take("--keep", "1");
  await source.sh("rm -rf .git; git init -q");
  await source.commit();
  expect((await source.snapshot()).stderr).toContain("mass deletion");
  await source.snapshot("restore", "before-wipe", ".git");
  expect(exactly(`${source.path}/.git`)).toEqual(exactly(`${good.path}/.git`));
});

test("what a restore removes does not turn before-wipe into the ruined state", async ({ source }) => {
  const good = await source.take();
  const beforeWipe = async () => (await source.snapshot("path", "before-wipe")).stdout;
  await source.sh("rm -r src README.md");
  source.write(manyFiles("junk", 20));
  await source.snapshot("restore", "before-wipe");
  expect(await beforeWipe()).toBe(good.path);
  const mended = await source.take();
  expect(await beforeWipe()).toBe(good.path);
  await source.sh("rm -r src README.md");
  expect(await beforeWipe()).toBe(mended.path);
});

test.for(["rm .git/objects/pack/*", "rm -r .git/objects/*"])(
  "`%s` is a wipe, and is undone",
  async (damage, { source }) => {
    await source.sh(
      "git init -q --template=; git add .; git commit -qm One; git gc -q; git commit -qm Two --allow-empty",
    );
    const good = await source.take();
    await source.sh(damage);
    expect((await source.snapshot("path", "before-wipe")).stdout).toBe(good.path);
    expect((await source.snapshot()).stderr).toContain("mass deletion");
    await source.sh("snapshot restore before-wipe; git fsck; git commit -qm Three --allow-empty; snapshot; git gc -q");
    expect((await source.snapshot()).stderr).toBe("");
  },
);
