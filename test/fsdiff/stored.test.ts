import { rmSync } from "node:fs";
import { expect } from "vitest";
import { readManifest } from "../../packages/forks/src/manifest.ts";
import { Folder } from "../../packages/sys/src/index.ts";
import { test } from "../fixtures/world.ts";

/** Puts the manifest of a fork as 0.2.0 wrote it. */
function toFirstFormat(base) {
  const manifest = Folder.with(base.path, readManifest);
  const columns = ["path", "mode", "size", "ctime", "inode", "sourceCtime", "sourceInode", "pack", "offset"];
  const rows = Array.from({ length: manifest.size }, (_, at) =>
    columns.map((column) => ({ path: manifest.paths.at(at), ...manifest.at(at) })[column]),
  );
  base.write({ "manifest.json": JSON.stringify({ format: 1, generation: manifest.generation, columns, rows }) });
  rmSync(`${base.path}/manifest`);
}

test("a fork with a manifest of format 1 is compared, applied and refreshed", async ({ world, project, fork }) => {
  const base = world.home.at(".proj.1.base");
  toFirstFormat(base);
  fork.write({ "src/main.js": "one\n2\nthree\n", "src/new.js": "new\n" });
  expect((await project.run("fsdiff", "--name-status")).stdout).toBe("M\tsrc/main.js\nA\tsrc/new.js");
  await project.run("fsdiff", "--apply");
  expect(project.read("src/main.js")).toBe("one\n2\nthree\n");
  await project.run("fsfork", "--refresh", fork.path);
  expect([base.has("manifest"), base.has("manifest.json")]).toEqual([true, false]);
  fork.write({ "README.md": "changed\n" });
  expect((await project.run("fsdiff", "--name-status")).stdout).toBe("M\tREADME.md");
});
