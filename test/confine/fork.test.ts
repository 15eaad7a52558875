import * as fs from "node:fs";
import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { test as anyTier } from "../fixtures/world.ts";
import { confined, MAY_FAIL, onEachTier } from "./each-tier.ts";

const forksOf = (world) => fs.readdirSync(world.home.path).filter((name) => name.includes("proj."));

onEachTier((test) => {
  test("the command works in a fork, and its changes come back as a patch", async ({ project }) => {
    const before = readTree(project.path, { exact: true, skip: [] });
    const script = `pwd; echo four >>main.js; git log --format=%s; rm -rf ${project.path} 2>/dev/null || true`;
    const { stdout, stderr } = await confined(project.at("src"), script);
    expect(stdout).toBe(`${project.path}.1/src\nStart`);
    expect(readTree(project.path, { exact: true, skip: [] })).toEqual(before);
    expect(stderr).toBe(`confine: working in ../../proj.1, a new fork of ${project.path}
confine: ../../proj.1 has 1 file not applied
  changed:  src/main.js
  review:   fsdiff ../../proj.1
  take:     fsdiff --apply ../../proj.1
  resume:   confine -n 1 sh`);
    await project.sh("fsdiff ../proj.1 | git apply");
    expect(project.read("src/main.js")).toContain("four");
  });

  test("neither the source, its history nor the fork's base can be changed", async ({ world, project }) => {
    fs.symlinkSync(`${project.path}/README.md`, `${project.path}/absolute`);
    await project.run("fsfork");
    const watched = () =>
      ["proj", ".proj.1.base/git", ".proj.1.base/packs"].map((name) =>
        readTree(`${world.home.path}/${name}`, { skip: [] }),
      );
    const before = [...watched(), world.home.read(".proj.1.base/fork.json")];
    const files = `absolute ${project.path}/README.md ../.proj.1.base/fork.json $(find ../.proj.1.base/git ../.proj.1.base/packs -type f)`;
    await confined(project, `for file in ${files}; do (chmod u+w $file; echo evil >>$file) || true; done`, "-n", "1");
    expect([...watched(), world.home.read(".proj.1.base/fork.json")]).toEqual(before);
  });
});

anyTier("-n makes a fork or goes back into it, as does a start inside one", async ({ world, project }) => {
  await confined(project, "echo 1 >count; echo mine >~/note", "-n", "fix");
  await confined(project, "echo 2 >>count", "-n", "fix");
  await confined(world.home.at("proj.fix/src"), "echo 3 >>../count");
  const { stdout } = await confined(project, "cat count ~/note; git log --format=%s", "-d", "../proj.fix");
  expect(stdout).toBe("1\n2\n3\nmine\nStart");
  expect(forksOf(world)).toEqual([".proj.fix.base", "proj.fix"]);
});

anyTier("with no command it runs the user's shell, and ends as that does", async ({ project }) => {
  const result = await project.run("confine", { input: "echo $0; exit 7", env: { SHELL: "/bin/bash" }, ...MAY_FAIL });
  expect(result).toMatchObject({
    stdout: "/bin/bash",
    exitCode: 7,
    stderr: expect.stringContaining("proj.1 is unchanged"),
  });
});

anyTier("a command that is named by its path in the source is the fork's", async ({ project }) => {
  project.write({ run: "#!/bin/sh\necho $0\n" });
  fs.chmodSync(`${project.path}/run`, 0o755);
  expect((await project.run("confine", `${project.path}/run`)).stdout).toBe(`${project.path}.1/run`);
});

anyTier("--accept says where the files are, once their fork is gone", async ({ project }) => {
  const { stderr } = await confined(project, "echo {} >.mcp.json", "--rm");
  const result = await project.run("confine", "--accept", /--accept ([^`]+)`/.exec(stderr)[1], MAY_FAIL);
  expect(result.stderr).toContain("proj.1: is gone");
  expect(fs.readdirSync(/by hand, from (.*)/.exec(result.stderr)[1])).toEqual([".mcp.json"]);
});

anyTier("a clone of the project, and settings that are only habits, are not set aside", async ({ project }) => {
  const script = "git clone -q . copy; git config diff.algorithm patience; git config rebase.updateRefs true";
  expect((await confined(project, script)).stderr).not.toContain("set aside");
  expect(await project.git("-C", "../proj.1/copy", "log", "--format=%s")).toBe("Start");
  const elsewhere = "git clone -q . other; echo $HOME >>other/.git/objects/info/alternates";
  expect((await confined(project, elsewhere)).stderr).toMatch(/set aside.*other\/\.git\/objects\/info\/alternates/);
});

anyTier("a start in a folder that the fork lacks moves up", async ({ project }) => {
  project.write({ "node_modules/p/index.js": "" });
  expect((await project.at("node_modules/p").run("confine", "pwd")).stdout).toBe(`${project.path}.1`);
});

anyTier("the summary shows no control character and no secret", async ({ project }) => {
  const { stderr } = await confined(project, `touch "$(printf 'a\\033[2Jb')"`, "-e", "API_KEY=hunter2", "-e", "MODE=x");
  expect(stderr).toContain("a\\x1b[2Jb");
  expect(stderr).toContain("confine -n 1 -e API_KEY -e MODE=x sh");
});

anyTier.for([
  [["no-such-program"], 127, "no-such-program: command not found"],
  [["./README.md"], 126, "permission denied"],
  [["-w", "missing", "true"], 125, "-w missing: no such file or folder"],
  [["-e", "UNSET", "true"], 125, "-e UNSET: no such variable"],
  [["--socket", "README.md", "true"], 125, "is not a UNIX socket"],
  [["-n", "a/b", "true"], 125, "cannot be the name of a fork"],
  [["-n", "1", "--rm", "true"], 125, "--rm: does not go with --name"],
  [["-d", "README.md", "true"], 125, "is not a folder"],
  [["-d", "..", "true"], 125, "is your home folder"],
  [["--nonsense"], 125, "unknown option"],
])("confine %j fails, and leaves no fork", async ([args, exitCode, message], { world, project }) => {
  const result = await project.run("confine", ...args, MAY_FAIL);
  expect(result).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
  expect(forksOf(world)).toEqual([]);
});

anyTier("--rm saves the patch, the commits and the ignored files, and removes the fork", async ({ world, project }) => {
  const script =
    "git checkout -qb fix; echo a >a; git add a; git commit -qm 'Add a'; echo b >b; echo c >c.log; mkdir node_modules; touch node_modules/x";
  const { stderr } = await confined(project, script, "--rm");
  expect(forksOf(world)).toEqual([]);
  const saved = world.at(/git apply (.*)\/changes.patch/.exec(stderr)[1]);
  expect(saved.path).toContain(`${world.home.path}/.local/state/confine/saved/`);
  expect(readTree(`${saved.path}/ignored`)).toEqual({ "c.log": "c\n" });
  await project.git("apply", `${saved.path}/changes.patch`);
  expect([project.read("a"), project.read("b")]).toEqual(["a\n", "b\n"]);
  await project.sh(`rm a b; git am ${saved.path}/commits.mbox`);
  expect(await project.git("log", "-1", "--format=%s")).toBe("Add a");
});

anyTier.for([
  ["a stash", "echo a >>README.md; git stash -q", "1 stash"],
  [
    "a commit on another branch",
    "git checkout -qb side; echo a >a; git add a; git commit -qm a; git checkout -q main",
    "its 1 commit",
  ],
  [
    "commits on two branches",
    "git checkout -qb side; echo a >a; git add a; git commit -qm a; git checkout -q main; echo b >b; git add b; git commit -qm b",
    "1 of its 2 commits",
  ],
])("--rm keeps a fork with %s, and says why", async ([, script, reason], { world, project }) => {
  const { stderr } = await confined(project, script, "--rm");
  expect(stderr).toContain(`keeping ../proj.1: removing it would lose ${reason}`);
  expect(world.home.has("proj.1")).toBe(true);
});

anyTier("--rm keeps the fork where the patch cannot be saved", async ({ world, project }) => {
  world.home.write({ ".local/state/confine/saved": "in the way" });
  expect((await confined(project, "echo a >a", "--rm")).stderr).toContain("keeping ../proj.1");
  expect(world.home.read("proj.1/a")).toBe("a\n");
});

anyTier("--rm leaves nothing of an unchanged fork", async ({ world, project }) => {
  expect((await confined(project, "true", "--rm")).stderr).toContain("removed ../proj.1, which was unchanged");
  expect(forksOf(world)).toEqual([]);
  expect(world.home.has(".local/state/confine/saved")).toBe(false);
});
