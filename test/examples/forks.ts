import { expect } from "vitest";
import { forkOf } from "../fixtures/world.ts";
import { DAY } from "../snapshot/stores.ts";
import { textOf } from "./sources.ts";

async function editedFork(project, ...args) {
  const fork = await forkOf(project, ...args);
  fork.write({ "README.md": "# edited\n", "src/main.js": "one\ntwo\nthree\nfour\n" });
  return fork;
}

export const FORKS = {
  async "README.md: cd ~/proj"({ project, run, did }) {
    expect((await run()).stdout).toContain("+++ b/claude.did");
    expect(did("claude")).toContain("--dangerously-skip-permissions");
    expect(project.has("../proj.1")).toBe(false);
  },

  async "README.md: confine -n a --yolo claude"({ project, run, did }) {
    await run();
    expect(did("claude", "../proj.a")).toContain("--dangerously-skip-permissions");
    expect(did("codex", "../proj.b")).toContain("--dangerously-bypass-approvals-and-sandbox");
    expect(await project.git("status", "--short")).toBe("");
  },

  async "README.md: fsfork -l"({ project, run }) {
    const [a, b] = await Promise.all([editedFork(project, "-n", "a"), forkOf(project, "-n", "b")]);
    a.write({ "node_modules/kept": "" });
    b.write({ "README.md": "# worse\n", "test/new.js": "" });
    project.write({ mine: "" });
    expect((await run()).stdout).toMatch(/proj\.a .* 2 files.*\n-# edited\n\+# worse/s);
    expect(await project.git("status", "--short")).toBe(" M README.md\n M src/main.js\n?? mine\n?? test/");
    expect(project.read("README.md")).toBe("# edited\n");
    expect([a.has("mine"), a.has("node_modules/kept"), b.has(".")]).toEqual([true, true, false]);
  },

  async "fsdiff.1: fsdiff ../proj.1"({ project, run }) {
    await editedFork(project);
    const { stdout, stderr } = await run();
    expect([stdout.includes("+# edited"), stderr, project.read("README.md")]).toEqual([true, "", "# edited\n"]);
  },

  async "fsdiff.1: fsdiff ../proj.1 | git apply --allow-empty"({ project, run }) {
    await forkOf(project);
    await run();
    await expect(run({ changes: { "--allow-empty": "" } })).rejects.toThrow("No valid patches");
  },

  async "fsdiff.1: fsdiff --apply ../proj.1 -- src"({ project, run }) {
    await editedFork(project);
    project.write({ "src/main.js": "zero\none\ntwo\nthree\n" });
    await run();
    expect([project.read("src/main.js"), project.read("README.md")]).toEqual([
      "zero\none\ntwo\nthree\nfour\n",
      "# proj\n",
    ]);
  },

  async "fsdiff.1: fsdiff --commits ../proj.1 | git am"({ project, run }) {
    await (await editedFork(project)).commit("Count to four");
    await run();
    expect(await project.git("log", "--format=%s")).toBe("Count to four\nStart");
  },

  async "fsdiff.1: fsdiff --stat ../copy ."({ project, run }) {
    await project.sh("cp -R . ../copy; echo more >> README.md");
    expect((await run()).stdout).toMatch(/^ README.md \| 1 \+\n 1 file changed/);
  },

  async 'fsfork.1: cd "$(fsfork --include .env -n try)"'({ project, text }) {
    project.write({ ".gitignore": ".env\n", ".env": "PORT=1\n" });
    expect((await project.sh(`${text()} pwd; cat .env`)).stdout).toBe(`${project.path}.try\nPORT=1`);
  },

  async "fsfork.1: fsdiff --apply ../proj.try"({ project, run }) {
    await project.sh(textOf('fsfork.1: cd "$(fsfork --include .env -n try)"'));
    project.write({ mine: "", "../proj.try/theirs": "" });
    await run();
    expect([project.has("theirs"), project.has("../proj.try/mine")]).toEqual([true, true]);
  },

  async "fsfork.1: fsfork --prune --older-than 7d"({ project, run }) {
    await forkOf(project, "-n", "old");
    const lastWeek = new Date(Date.now() - 8 * DAY).toISOString();
    await project.sh(`perl -pi -e 's/("created": ?")[^"]*/\${1}${lastWeek}/' ../.proj.old.base/*.json`);
    await forkOf(project, "-n", "new");
    await run();
    expect([project.has("../proj.old"), project.has("../proj.new")]).toEqual([false, true]);
  },
};
