import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { exactly, MINUTE, rot, test } from "./stores.ts";

test("verify names what is damaged, in every snapshot that shares it", async ({ source }) => {
  const first = await source.take();
  source.write({ "src/main.js": "edited" });
  const second = await source.take();
  await source.expectSound();
  rot(join(first.path, "README.md"));
  await second.sh("rm src/lib.js; touch stray");
  const { exitCode, stdout } = await source.attempt("verify");
  expect(exitCode).toBe(1);
  expect(stdout.split("\n")).toEqual([
    `${first.name}/README.md: differs from what was saved`,
    `${second.name}/README.md: differs from what was saved`,
    `${second.name}/src/lib.js: is missing`,
    `${second.name}/stray: was not there when the snapshot was taken`,
  ]);
  const { findings } = JSON.parse((await source.attempt("verify", "--json", "latest~1")).stdout);
  expect(findings).toEqual([{ snapshot: first.name, path: "README.md", damage: "altered" }]);
});

test.for([
  ["once verify has found it", (source) => source.attempt("verify")],
  ["once time has passed", (source) => source.travel(5 * MINUTE)],
])("a damaged copy is made afresh %s", async ([, notice], { source }) => {
  rot(join((await source.take()).path, "README.md"));
  await notice(source);
  const { stdout, stderr } = await source.snapshot();
  expect(stderr).toContain("copied again: README.md");
  expect(exactly(stdout)).toEqual(exactly(source.path));
  await source.snapshot("verify", "latest");
});

test("a copy that somebody edited or deleted in the store is not handed on", async ({ source }) => {
  await (await source.take()).sh("echo oops >> README.md; rm src/lib.js");
  source.write({ new: "n" });
  expect(exactly((await source.take()).path)).toEqual(exactly(source.path));
  await source.snapshot("verify", "latest");
});

test.for(["pages.json", "1-0.json.gz", "record.json"])(
  "with %s damaged, the snapshot still restores and the next one is sound",
  async (file, { source }) => {
    const state = readTree(source.path);
    const { name } = await source.take();
    rot(join(source.store.path, ".paddock", name, file));
    expect((await source.attempt("verify")).stdout).toBe(`${name}: its manifest is damaged or missing`);
    source.write({ "README.md": "ruined" });
    await source.snapshot("restore", name);
    expect(readTree(source.path)).toEqual(state);
    await source.snapshot("verify", (await source.take()).name);
  },
);

test("a lost or damaged memory of the last scan costs only time", async ({ source }) => {
  const first = await source.take();
  fs.truncateSync(join(source.store.path, ".paddock/last-scan"), 200);
  expect((await source.take()).name).toBe(first.name);
  await source.sh("rm src/lib.js ../backups-proj/.paddock/last-scan");
  expect(exactly((await source.take()).path)).toEqual(exactly(source.path));
  await source.expectSound();
});

test("a store of a later format, or with damaged settings, is left as it is", async ({ source }) => {
  await source.take();
  const settings = source.store.read(".paddock/store.json");
  for (const [from, to, cause] of [
    ['"format": 1', '"format": 2', "has format 2"],
    ['"keep": 100', '"keep": 0', "is damaged"],
  ]) {
    source.store.write({ ".paddock/store.json": settings.replace(from, to) });
    expect(await source.attempt("prune")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(cause) });
  }
  expect(source.names()).toHaveLength(1);
});
