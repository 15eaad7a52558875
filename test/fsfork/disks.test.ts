import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { describe, expect } from "vitest";
import { lacksDisk, mountDisk } from "../fixtures/disks.ts";
import { readTree } from "../fixtures/files.ts";
import { forkOf, test } from "../fixtures/world.ts";

for (const kind of ["xfs", "btrfs"]) {
  test.skipIf(lacksDisk(kind))(`on ${kind}, a fork and its base share the source's blocks`, async ({ world }) => {
    const disk = mountDisk(world, kind);
    const project = disk.at("proj");
    for (let n = 0; n < 40; n++) project.write({ [`large/${n}`]: randomBytes(2 ** 20 + n), [`small/${n}`]: `${n}\n` });
    project.write({ text: "line\n".repeat(5000) });
    // A file that has been at rest for a while is read in place of its clone.
    await project.sh(`git init -q; git add text; sleep ${kind === "xfs" ? 4 : 0}`);
    const before = disk.usedBytes();
    const fork = await forkOf(project);
    expect(disk.usedBytes() - before).toBeLessThan(4 * 2 ** 20);
    expect(readTree(fork.path, { exact: true })).toEqual(readTree(project.path, { exact: true }));
    await project.sh("echo source | dd of=text conv=notrunc status=none");
    await fork.sh("echo fork >> text; touch large/* small/*");
    expect((await fork.run("fsdiff", "-U0")).stdout).toMatch(/^diff --git a\/text b\/text\n(.*\n){4}\+fork$/);
  });
}

test.skipIf(lacksDisk("coarse"))(
  "where times count whole seconds, an edit right after the fork is found",
  async ({ world }) => {
    const project = mountDisk(world, "coarse", 16).at("proj");
    project.write({ file: "aaa\n" });
    const fork = await forkOf(project);
    fork.write({ file: "bbb\n" });
    expect(fs.statSync(`${fork.path}/file`).ctimeMs % 1000).toBe(0);
    expect((await fork.run("fsdiff")).stdout).toContain("+bbb");
  },
);

test.skipIf(lacksDisk("exfat"))(
  "where case is ignored, a rename that changes only case is found",
  async ({ world }) => {
    const project = mountDisk(world, "exfat", 32).at("proj");
    project.write({ "case.txt": "one\n", "Folder/file": "two\n" });
    const fork = await forkOf(project);
    await fork.sh("mv case.txt x; mv x Case.txt; mv Folder x; mv x folder");
    const { stdout } = await fork.run("fsdiff", "--name-status");
    expect(stdout).toBe("R100\tcase.txt\tCase.txt\nR100\tFolder/file\tfolder/file");
  },
);

describe.skipIf(lacksDisk("ext4"))("on a small disk", () => {
  test("a fork that does not fit leaves nothing behind", async ({ world }) => {
    const disk = mountDisk(world, "ext4", 48);
    for (let n = 0; n < 2500; n++) disk.write({ [`proj/${n % 20}/${n}`]: randomBytes(7000) });
    const { exitCode, stderr } = await disk.run("fsfork", "proj", { reject: false });
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining("no space left on device")]);
    expect(fs.readdirSync(disk.path).sort()).toEqual(["lost+found", "proj"]);
  });

  test("work can be taken out of a fork, and the fork removed, when the disk is full", async ({ world, project }) => {
    const disk = mountDisk(world, "ext4", 16);
    const fork = await forkOf(project, ".", `${disk.path}/fork`);
    expect(await fork.git("log", "--format=%s")).toBe("Start");
    fork.write({ "README.md": "saved\n" });
    await disk.sh(
      "cat /dev/zero > filler || true; sync -f .; for n in {1..2000}; do head -c 1024 /dev/zero > rest$n || break; done",
    );
    await project.sh(`fsdiff ${fork.path} | git apply`);
    expect(project.read("README.md")).toBe("saved\n");
    await project.run("fsfork", "--rm", fork.path);
    expect(disk.has("fork")).toBe(false);
  });
});
