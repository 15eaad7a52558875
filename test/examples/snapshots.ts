import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { MINUTE, makeSource } from "../snapshot/stores.ts";

async function undoesWipe({ project, run }) {
  const before = readTree(project.path);
  await project.sh("snapshot; rm -rf * .git*");
  await run();
  expect(readTree(project.path)).toEqual(before);
  expect(await project.git("log", "--format=%s")).toBe("Start");
}

export const SNAPSHOTS = {
  "snapshot.1: snapshot restore before-wipe": undoesWipe,
  "vmctl-run.1: snapshot restore before-wipe": undoesWipe,

  async "README.md: snapshot --every 5m -- confine -d . claude"({ project, run }) {
    project.write({ "job.sh": "rm -rf * .git*" });
    const before = readTree(project.path);
    expect((await run()).stdout).toContain("before a wipe");
    expect(readTree(project.path)).toEqual(before);
  },

  async "snapshot.1: snapshot --every 5m -- confine -d . claude"({ project, run }) {
    project.write({ "job.sh": "echo new > README.md; ls ../backups-proj/* > seen || true" });
    await run();
    expect([project.read("README.md"), project.read("seen")]).toEqual(["new\n", ""]);
    expect((await project.sh("cat ../backups-proj/*/README.md")).stdout).toBe("# proj\nnew");
  },

  async 'snapshot.1: fsdiff "$(snapshot path 10m)" .'({ world, project, run }) {
    const { take, travel } = makeSource(world, project);
    await take();
    travel(11 * MINUTE);
    project.write({ "README.md": "# lately\n" });
    await take();
    expect((await run()).stdout).toMatch(/-# proj\n\+# lately$/);
  },

  async "snapshot.1: snapshot restore 1h src/main.c"({ world, project, run }) {
    const { take, travel } = makeSource(world, project);
    project.write({ "src/main.c": "good\n" });
    await take();
    travel(61 * MINUTE);
    project.write({ "src/main.c": "bad\n", "README.md": "# better\n" });
    await take();
    await run();
    expect([project.read("src/main.c"), project.read("README.md")]).toEqual(["good\n", "# better\n"]);
  },

  async "backupignore.5: # These can be installed again."({ project, text }) {
    const files = ["node_modules/a", ".venv/b", "logs/c.log", "logs/important.log"];
    project.write({ ".backupignore": text(), ...Object.fromEntries(files.map((file) => [file, ""])) });
    const saved = project.at((await project.run("snapshot")).stdout);
    expect(files.filter(saved.has)).toEqual(["logs/important.log"]);
  },
};
