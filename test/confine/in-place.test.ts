import * as fs from "node:fs";
import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { inPlace, MAY_FAIL, onEachTier } from "./each-tier.ts";

onEachTier((test, { canHide }) => {
  /** The script cannot read what it tries to: the tier hides `name`, or else nothing runs. */
  async function expectClosed(project, script: string, name: string, options = {}) {
    const result = await inPlace(project, script, { ...MAY_FAIL, ...options });
    expect(result.stdout).toBe("");
    expect(result.stderr).toContain(canHide ? `closed, unless named by -r: ${name}` : `-r ${name}, or work in a fork`);
    expect(result.exitCode === 125).toBe(!canHide);
  }

  test("-d changes the folder itself, makes no fork, and starts where the user is", async ({ world, project }) => {
    const { stdout, stderr } = await project.at("src").run("confine", "-d", "..", "sh", "-c", "pwd; echo new >new");
    expect([stdout, stderr]).toEqual([`${project.path}/src`, ""]);
    expect(project.read("src/new")).toBe("new\n");
    expect(world.home.has("proj.1")).toBe(false);
  });

  test("an ignored secret file is unreadable unless -r names it", async ({ project }) => {
    project.write({
      ".gitignore": ".env*\nnode_modules\n",
      ".env": "KEY=1",
      ".env.example": "",
      "node_modules/p/a.pem": "",
    });
    await expectClosed(project, "cat .env", ".env");
    expect((await inPlace(project, "cat .env", "-r", ".env")).stdout).toBe("KEY=1");
  });

  test("a secret file that git tracks is the project's own", async ({ project }) => {
    project.write({ ".gitignore": "*.pem\n", "test.pem": "fixture" });
    await project.git("add", "-f", "test.pem");
    expect((await inPlace(project, "cat test.pem")).stdout).toBe("fixture");
  });

  if (canHide) {
    test("a hidden file leaves no trace in git status, and a run cannot open it for the next", async ({ project }) => {
      project.write({ ".gitignore": ".env\n", "app/.env": "KEY=1" });
      await project.commit();
      expect((await inPlace(project, "git status -s; : >.gitignore; mv app moved")).stdout).toBe("");
      await expectClosed(project, "cat moved/.env", "moved/.env");
    });
  }

  test("a folder that cannot be searched is treated as a secret", async ({ world, project }) => {
    project.write({ "locked/.env": "KEY=1" });
    const user = unprivileged(world);
    fs.chmodSync(`${project.path}/locked`, 0);
    await expectClosed(project, "chmod 700 locked; cat locked/.env", "locked", user);
  });

  test("an outside file cannot be changed through a hard link, unless -w names it", async ({ world, project }) => {
    world.write({ outside: "mine" });
    fs.linkSync(`${world.path}/outside`, `${project.path}/link`);
    await expectClosed(project, "cat link; echo more >>link", "link");
    await inPlace(project, "echo more >>link", "-w", "link");
    expect(world.read("outside")).toBe("minemore\n");
    expect((await inPlace(project, "cat link; : >link", "-r", "link", MAY_FAIL)).stdout).toBe("minemore");
    expect(world.read("outside")).toBe("minemore\n");
  });

  test("links that only save space become copies, and links within the folder stay", async ({ world, project }) => {
    world.write({ "store/index.js": "shared" });
    await project.sh(
      "mkdir node_modules; ln ../../store/index.js node_modules; ln README.md twin; git clone -q . ../clone",
    );
    const objects = readTree(`${world.home.path}/clone/.git/objects`, { exact: true });
    await inPlace(project, "echo more >>node_modules/index.js; echo more >>twin; git log; chmod -R u+w .git/objects");
    expect(world.read("store/index.js")).toBe("shared");
    expect(project.read("node_modules/index.js")).toBe("sharedmore\n");
    expect(project.read("README.md")).toContain("more");
    expect(readTree(`${world.home.path}/clone/.git/objects`, { exact: true })).toEqual(objects);
  });

  test("in a linked work tree commits work, and the main one cannot be changed", async ({ world, project }) => {
    await project.git("worktree", "add", "-qb", "topic", "../linked");
    const linked = world.home.at("linked");
    const before = [readTree(project.path), project.read(".git/config"), project.read(".git/HEAD")];
    const attempts = [
      `${project.path}/README.md`,
      ...["config", "HEAD", "hooks/pre-commit"].map((name) => `${project.path}/.git/${name}`),
    ];
    const script = `echo new >new; git add new; git commit -qm Linked
      cat ${attempts[0]} 2>/dev/null || true
      for file in ${attempts.join(" ")}; do (echo "# evil" >>$file) 2>/dev/null || true; done`;
    expect(await inPlace(linked, script)).toMatchObject({ stdout: "", stderr: "" });
    expect(project.has(".git/hooks/pre-commit")).toBe(false);
    expect(await project.git("log", "-1", "--format=%s", "topic")).toBe("Linked");
    expect([readTree(project.path), project.read(".git/config"), project.read(".git/HEAD")]).toEqual(before);

    await inPlace(
      linked,
      `echo $PWD >${project.path}/.git/worktrees/linked/commondir; echo /x >${project.path}/.git/objects/info/alternates`,
    );
    expect(project.read(".git/worktrees/linked/commondir")).toBe("../..\n");
    expect(project.has(".git/objects/info/alternates")).toBe(false);
    await inPlace(linked, `ln -sf ${world.home.path}/.bashrc ${project.path}/.git/logs/HEAD`);
    expect(project.has(".git/logs/HEAD")).toBe(false);
  });

  test("a pointer to another repository does not open it", async ({ world, project }) => {
    world.home.write({ "other/.git": `gitdir: ${project.path}/.git\n` });
    const result = await inPlace(world.home.at("other"), `cat ${project.path}/.git/HEAD`, MAY_FAIL);
    expect(result).toMatchObject({ exitCode: 1, stdout: "" });
  });

  test("-r inside the folder is held, or refused", async ({ project }) => {
    const { exitCode } = await inPlace(project, "echo more >>src/main.js", "-r", "src", MAY_FAIL);
    expect(exitCode).toBe(canHide ? 2 : 125);
    expect(project.read("src/main.js")).toBe("one\ntwo\nthree\n");
  });

  test("a link that an earlier run left cannot turn a grant elsewhere", async ({ world, project }) => {
    world.home.write({ ".ssh/id": "key" });
    await inPlace(project, `ln -s ${world.home.path}/.ssh data`);
    const result = await inPlace(project, "cat data/id", "-r", "data", MAY_FAIL);
    expect(result).toMatchObject({ exitCode: 125, stdout: "", stderr: expect.stringContaining("is a link") });
  });
});
