import { chmodSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { Folder } from "@paddock/sys";
import { expect } from "vitest";
import { test } from "../../../test/fixtures/world.ts";
import { PathList } from "./path-list.ts";
import { survey } from "./survey.ts";
import { walk } from "./walk.ts";

function surveyOf(path: string, more = {}) {
  const { tree } = Folder.with(path, walk);
  const paths = PathList.of([...tree.keys()]);
  const marks = Float64Array.from([...tree.values()].flatMap((stat) => [stat.ctime, stat.inode, stat.mode, stat.size]));
  return () =>
    Folder.with(path, (root) => survey(root, { paths, marks, columns: 4, ...more })).map((at) => paths.at(at));
}

test("a survey names what was changed, removed or put behind a link, in any block", ({ world }) => {
  const top = world.at("top");
  top.write(Object.fromEntries(Array.from({ length: 1100 }, (_, at) => [`a/é${at % 3}/${at}`, "x"])));
  top.write({ "b/c/d": "x", "b.x": "x", e: "x" });
  const touched = surveyOf(top.path);
  expect(touched()).toEqual([]);
  writeFileSync(`${top.path}/a/é2/998`, "longer");
  chmodSync(`${top.path}/b.x`, 0o700);
  rmSync(`${top.path}/e`);
  renameSync(`${top.path}/b`, `${top.path}/moved`);
  symlinkSync("moved", `${top.path}/b`);
  expect(touched().filter(Boolean)).toEqual(["a/\xc3\xa92/998", "b", "b/c", "b/c/d", "b.x", "e"]);
});

test("a survey vouches for nothing that is too recent", ({ world }) => {
  world.write({ "top/a": "x" });
  expect(surveyOf(`${world.path}/top`)()).toEqual([]);
  expect(surveyOf(`${world.path}/top`, { doubtfulFrom: 1 })()).toEqual(["", "a"]);
});
