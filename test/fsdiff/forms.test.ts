import { expect } from "vitest";
import { forkOf, test } from "../fixtures/world.ts";
import { numbered, patchOf } from "./round-trip.ts";

async function changedFork(project) {
  project.write({ "src/old.txt": numbered(20), gone: "gone\n", kind: "kind\n", "data.bin": "\0old" });
  await project.commit();
  const fork = await forkOf(project);
  await fork.sh("mv src/old.txt src/new.txt; rm gone; ln -sf README.md kind; git add -A");
  fork.write({ "src/main.js": "one\n2\n3\nfour\n", "data.bin": "\0newer", "é.md": "new\n" });
  return fork;
}

test("--name-status and --stat list the changes as git does", async ({ project }) => {
  const fork = await changedFork(project);
  await fork.git("add", "-A");
  expect((await project.run("fsdiff", "--name-status")).stdout).toBe(await fork.git("diff", "HEAD", "--name-status"));
  const stat = await fork.git("-c", "core.quotePath=false", "diff", "HEAD", "--stat");
  expect((await project.run("fsdiff", "--stat")).stdout).toBe(stat);
});

test("--json gives both sides of each change, and an empty list for none", async ({ project }) => {
  await changedFork(project);
  const listed = JSON.parse((await project.run("fsdiff", "--json")).stdout);
  expect(listed.map(({ status, path, lines }) => [status, path, lines])).toEqual([
    ["modified", "data.bin", null],
    ["deleted", "gone", { added: 0, removed: 1 }],
    ["type-changed", "kind", { added: 1, removed: 1 }],
    ["modified", "src/main.js", { added: 3, removed: 2 }],
    ["renamed", "src/new.txt", { added: 0, removed: 0 }],
    ["added", "é.md", { added: 1, removed: 0 }],
  ]);
  expect(listed[4]).toMatchObject({ similarity: 100, before: { path: "src/old.txt", mode: "100644", size: 151 } });
  expect(listed[5].before).toBeNull();
  expect(await project.run("fsdiff", "--json", ".", ".")).toMatchObject({ stdout: "[]", stderr: "" });
});

test("a PATH is taken from here, from the top, or as a pattern, and a wrong one is refused", async ({
  world,
  project,
}) => {
  const fork = await changedFork(project);
  const chosen = async (place, ...paths) =>
    JSON.parse((await place.run("fsdiff", "--json", fork.path, "--", ...paths)).stdout).map(({ path }) => path);
  expect(await chosen(project, "src/", "./gone")).toEqual(["gone", "src/main.js", "src/new.txt"]);
  expect(await chosen(fork.at("src"), "main.js", "../é.md")).toEqual(["src/main.js", "é.md"]);
  expect(await chosen(world, "gone", `${fork.path}/kind`)).toEqual(["gone", "kind"]);
  expect(await chosen(project, "*.js", "README.md")).toEqual(["src/main.js"]);
  await expect(chosen(project, "scr")).rejects.toThrow("scr: no such file or folder on either side");
  await expect(chosen(project, "../..")).rejects.toThrow("is outside");
});

test("OLD NEW leaves out .git and a folder that lies in the other, and nothing else", async ({ project }) => {
  await project.sh("cp -a . ../old; mv ../old .; git commit -q --allow-empty -m More; echo 1 >run.log; mkfifo fifo");
  expect(await patchOf(project, "--name-status", "old", ".")).toBe("A\trun.log\n");
  expect(await patchOf(project, "--name-status", ".", "old")).toBe("D\trun.log\n");
});

test("with no FORK it takes the one around, or the only one, or lists them", async ({ project }) => {
  await expect(project.run("fsdiff")).rejects.toThrow("has no fork");
  (await forkOf(project)).write({ first: "" });
  expect(await patchOf(project.at("src"), "--name-status")).toBe("A\tfirst\n");
  const second = await forkOf(project);
  second.write({ second: "" });
  expect(await patchOf(second.at("src"), "--name-status")).toBe("A\tsecond\n");
  const { stderr } = await project.run("fsdiff", { reject: false });
  expect(stderr).toContain("has 2 forks\n  name one of them:\n  ../proj.1\n  ../proj.2");
});

test("the status follows git diff", async ({ project, fork }) => {
  const statusOf = async (...args) => (await project.run("fsdiff", ...args, { reject: false })).exitCode;
  expect(await statusOf("--exit-code")).toBe(0);
  fork.write({ large: numbered(200_000) });
  expect([await statusOf(), await statusOf("--exit-code"), await statusOf("--exit-code", "--stat")]).toEqual([0, 1, 1]);
  expect([await statusOf("nowhere"), await statusOf("--exit-code", "nowhere", ".")]).toEqual([1, 2]);
  for (const call of ["--stat --json", "-U x", "--apply --stat", "--apply a b", "--commits -- src", "a b c"]) {
    expect(await statusOf(...call.split(" ")), call).toBe(2);
  }
  expect(await project.run("sh", "-c", "fsdiff | head -c 4")).toMatchObject({ stdout: "diff", stderr: "" });
});

test("a PATH finds what is new, gone or replaced at or below it, and nothing beside it", async ({ project }) => {
  project.write({ "a/b/old": "old\n", "a/b/stays": "stays\n", "c/d/e": "e\n", "f/g": "g\n" });
  const fork = await forkOf(project);
  await fork.sh("rm -r a/b/old c f ../proj/f; echo file >c; mkdir -p x/y; echo new | tee a/b/new x/y/z x/w README.md");
  const listed = async (...paths) => (await project.run("fsdiff", "--all", "--name-status", "--", ...paths)).stdout;
  expect(await listed("a/b")).toBe("A\ta/b/new\nD\ta/b/old");
  expect(await listed("c/d", "x/y/z", "f")).toBe("D\tc/d/e\nD\tf/g\nA\tx/y/z");
});
