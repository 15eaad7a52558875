import { expect } from "vitest";
import { forkOf, test } from "../fixtures/world.ts";

const PIPE = "fsdiff ~/proj.1 | git apply";

test("where the source is a subfolder of a repository, the pipe applies there", async ({ project }) => {
  const source = project.at("src");
  const fork = await forkOf(source, ".", "../../elsewhere");
  fork.write({ "main.js": "changed\n", "new/file": "new\n" });
  await source.sh(`fsdiff ${fork.path} | git apply`);
  expect([source.read("main.js"), source.read("new/file")]).toEqual(["changed\n", "new\n"]);
});

test("a pipe in a subfolder fails where the patch reaches outside it", async ({ project, fork }) => {
  fork.write({ "README.md": "changed\n", "src/main.js": "changed\n" });
  const { failed, stderr } = await project.at("src").sh(PIPE, { reject: false });
  expect(failed).toBe(true);
  expect(stderr).toContain("fsdiff: README.md: `git apply` in this folder would skip it and report success");
  expect(stderr).toContain("run the pipe in .., or use `fsdiff --apply ../../proj.1`");
  expect(await project.git("status", "--short")).toBe("");

  await project.at("src").sh("fsdiff >~/patch; git apply ~/patch");
  expect(await project.git("status", "--short")).toBe(" M src/main.js");
});

test("a pipe in a subfolder works where the patch stays inside it", async ({ project, fork }) => {
  fork.write({ "README.md": "changed\n", "src/main.js": "changed\n" });
  await project.at("src").sh("fsdiff -- . | git apply");
  expect(await project.git("status", "--short")).toBe(" M src/main.js");
});

test("a pipe fails where git would take paths from another folder", async ({ world, project, fork }) => {
  fork.write({ "src/new.js": "new\n" });
  await project.at("src").git("init", "-q");
  expect((await project.at("src").sh(PIPE, { reject: false })).stderr).toContain("in the wrong place");

  const plain = world.home.at("plain");
  plain.write({ "sub/a": "a\n" });
  (await forkOf(plain)).write({ "sub/b": "b\n" });
  const { stderr } = await plain.at("sub").sh("fsdiff ~/plain.1 | git apply", { reject: false });
  expect(stderr).toContain("in the wrong place");
  expect(plain.has("sub/sub")).toBe(false);
});

test("a patch between a copy and the current subfolder applies there", async ({ project }) => {
  const here = project.at("src");
  await here.sh("cp -a . ~/earlier; echo changed >main.js; fsdiff ~/earlier . | git apply -R");
  expect(here.read("main.js")).toBe("one\ntwo\nthree\n");
});
