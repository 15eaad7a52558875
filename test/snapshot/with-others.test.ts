import { expect } from "vitest";
import { exactly, MINUTE, testOnDisk as test } from "./stores.ts";

test("fsdiff against a snapshot's path shows the work since then", async ({ source }) => {
  await source.take();
  source.travel(15 * MINUTE);
  await source.sh("echo more >> src/main.js; snapshot; echo new > added");
  const { stdout } = await source.sh('fsdiff --name-status "$(snapshot path 10m)" .');
  expect(stdout).toBe("A\tadded\nM\tsrc/main.js");
});

test("a confined command that wipes its folder cannot reach the store, and the wipe is undone", async ({ source }) => {
  await source.git("init", "-q");
  await source.commit();
  const before = exactly(source.at("src").path);
  const wipe = "rm -rf ./* ../backups-proj; exit 3";
  const { exitCode, stderr } = await source.attempt("--every", "5m", "--", "confine", "-d", ".", "sh", "-c", wipe);
  expect([exitCode, source.has("src")]).toEqual([3, false]);
  expect(stderr).toContain("mass deletion");
  await source.snapshot("restore", "before-wipe");
  expect(exactly(source.at("src").path)).toEqual(before);
  expect(await source.git("status", "--short")).toBe("");
});
