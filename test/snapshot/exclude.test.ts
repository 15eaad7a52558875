import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { test } from "./stores.ts";

const LOGS = { "logs/important.log": "i", "logs/noise.log": "n", "logs/old/x.log": "x" };
const logsIn = ({ path }) => Object.keys(readTree(path)).filter((name) => name.includes("log"));

test.for([
  "*.log\n!logs/important.log\n",
  "logs/\n!logs/important.log\n",
  "logs/\n!important.log",
  "\ufefflogs/\r\n!logs/important.log\r\n",
  "  # noise\r  ./logs/ \t\r! /logs/important.log ",
])("with %j, that one log is saved", async (rules, { source }) => {
  source.write({ ...LOGS, ".backupignore": rules });
  expect(logsIn(await source.take())).toEqual(["logs/important.log"]);
});

test("a file that is brought back is noticed when it appears in an excluded folder", async ({ source }) => {
  source.write({ ".backupignore": "logs/\n!logs/deep/keep.log\n", "logs/deep/noise.log": "n" });
  expect((await source.take()).has("logs")).toBe(false);
  source.write({ "logs/deep/more.log": "n" });
  expect((await source.snapshot()).stderr).toContain("nothing has changed");
  source.write({ "logs/deep/keep.log": "k" });
  expect(logsIn(await source.take())).toEqual(["logs/deep/keep.log"]);
});

test("a new, changed or deleted .backupignore applies to folders that were not touched", async ({ source }) => {
  source.write({ "sub/deep/a.log": "a", "top.log": "t" });
  await source.take();
  source.write({ "sub/.backupignore": "*.log\n" });
  expect(logsIn(await source.take())).toEqual(["top.log"]);
  source.write({ "sub/.backupignore": "*.tmp\n", ".backupignore": "/top.log\n" });
  expect(logsIn(await source.take())).toEqual(["sub/deep/a.log"]);
  await source.sh("rm .backupignore");
  expect(logsIn(await source.take())).toEqual(["sub/deep/a.log", "top.log"]);
});

test("odd lines stop nothing", async ({ source }) => {
  const odd = [
    "[z-a]",
    "[",
    "a\\",
    "!",
    "/",
    "**",
    "!**",
    "(",
    "[[:nope:]]",
    "\\",
    "!!x",
    "!#x",
    "a{1,2}",
    "[\\]",
    "..",
    "+",
  ];
  source.write({ ...LOGS, ".backupignore": `${odd.join("\n")}\nlogs/\n` });
  const taken = await source.take();
  expect([logsIn(taken), taken.has("src/main.js")]).toEqual([[], true]);
});

test("--exclude is remembered, and .backupignore cannot overrule it", async ({ source }) => {
  source.write({ ...LOGS, ".backupignore": "!*.log\n" });
  expect(logsIn(await source.take("--exclude", "noise.*", "--exclude", "old/"))).toEqual(["logs/important.log"]);
  source.write({ "README.md": "edited" });
  expect(logsIn(await source.take())).toEqual(["logs/important.log"]);
  expect(logsIn(await source.take("--no-exclude"))).toHaveLength(3);
});

test.for([
  ["UTF-16", Buffer.from("\ufeff*.log\n", "utf16le")],
  ["too many stars", `${"*a".repeat(30)}*b\n`],
  ["larger than", "*.log\n".repeat(50_000)],
  ["not a regular file", { link: "../rules" }],
])("rules that cannot be used are named, and everything is saved: %s", async ([cause, rules], { source }) => {
  source.write({ ...LOGS, ".backupignore": rules, "../rules": "*.log\n", ["a".repeat(200)]: "" });
  const { stdout, stderr } = await source.snapshot();
  expect(stderr).toContain(cause);
  expect(logsIn({ path: stdout })).toHaveLength(3);
});
