import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect } from "vitest";
import { inSafeWrites } from "../../packages/fsdiff/src/safe-cuts.ts";
import { lacksDisk, mountDisk } from "../fixtures/disks.ts";
import { readTree } from "../fixtures/files.ts";
import { rounds } from "../fixtures/rounds.ts";
import { forkOf, test } from "../fixtures/world.ts";
import { noise, numbered, patchOf } from "./round-trip.ts";

const files = (count: number, textOf: (at: number) => string | Buffer) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`many/${at % 7}/${at}`, textOf(at)]));

test("the pipe into git says nothing", async ({ project, fork }) => {
  fork.write({ new: "new\n" });
  expect((await project.sh("fsdiff | git apply")).stderr).toBe("");
});

test("--apply killed at any moment, again and again, ends with every edit of both sides", async ({ project }) => {
  const text = (first, last) => (at) => `${first}\n${numbered(5)}${at % 10 ? "" : last}\n`;
  project.write(files(60, text("start", "start")));
  const fork = await forkOf(project);
  for (const [round, delay] of fc.sample(fc.noBias(fc.nat(25)), rounds(3)).entries()) {
    const extra = { [`new/${round}/file`]: "new\n" };
    fs.rmSync(`${fork.path}/new`, { recursive: true, force: true });
    fork.write({ ...files(60, text(`fork ${round}`, "start")), ...extra });
    for (const name of Object.keys(files(60, String)).filter((_, at) => at % 10 === 0)) {
      project.write({ [name]: project.read(name).replace(/.*\n$/, `mine ${round}\n`) });
    }
    for (const wait of [delay, delay / 4]) {
      const running = project.run("fsdiff", "--apply", { reject: false });
      const watcher = fs.watch(`${project.path}/../.proj.1.base`, () =>
        setTimeout(wait).then(() => running.kill("SIGKILL")),
      );
      await running;
      watcher.close();
    }
    await project.run("fsdiff", "--apply");
    for (const [name, goal] of Object.entries(files(60, text(`fork ${round}`, `mine ${round}`))))
      expect(project.read(name)).toBe(goal);
    expect(Object.keys(readTree(project.path))).toEqual(Object.keys(readTree(fork.path)));
  }
  expect(await patchOf(project)).toBe("");
});

test("where a kill cuts the pipe, git applies whole files or nothing", async ({ project }) => {
  const lines = (at, word) =>
    numbered(40).replace(/line (?=\d*5\n)/g, `${at % 3 ? word : `-- ${word}`.repeat(at * 9)} `);
  project.write({ ...files(rounds(12), (at) => lines(at, "old")), gone: numbered(900), binary: noise(6000) });
  await project.commit();
  const fork = await forkOf(project);
  fork.write({
    ...files(rounds(12), (at) => lines(at, "new")),
    new: numbered(700, "new").trim(),
    binary: noise(6000, "b"),
  });
  fs.rmSync(`${fork.path}/gone`);
  const [start, goal] = [readTree(project.path), readTree(fork.path)];
  const patch = Buffer.from(await patchOf(project), "latin1");
  const writes = [...inSafeWrites([patch.subarray(0, 5000), patch.subarray(5000)])];
  expect(Buffer.concat(writes).equals(patch)).toBe(true);
  expect(Math.max(...writes.map(({ length }) => length))).toBeLessThanOrEqual(4096);

  function isWholeAfter(input: Buffer): boolean {
    if (spawnSync("git", ["apply"], { cwd: project.path, input }).status !== 0) return true;
    const now = readTree(project.path);
    spawnSync("sh", ["-c", "git checkout .; git clean -fd"], { cwd: project.path });
    return Object.entries(now).every(([name, is]) =>
      [start, goal].some((tree) => JSON.stringify(tree[name]) === JSON.stringify(is)),
    );
  }
  for (let count = 1; count <= writes.length; count++)
    expect(isWholeAfter(Buffer.concat(writes.slice(0, count)))).toBe(true);
  expect(isWholeAfter(patch.subarray(0, patch.indexOf("@@ -12,")))).toBe(false);
});

test("runs against each other, on one fork and from two, lose no edit", async ({ project }) => {
  const text = (first, last) => () => `${first}\n${numbered(5)}${last}\n`;
  project.write(files(40, text("start", "start")));
  const [one, two] = [await forkOf(project), await forkOf(project)];
  for (let round = 0; round < rounds(1); round++) {
    one.write(files(40, text(`one ${round}`, "start")));
    two.write(files(40, text("start", `two ${round}`)));
    const calls = [one, two].flatMap(({ path }) => [["--apply", path], ["--apply", path], [path]]);
    await Promise.all(calls.map((args) => project.run("fsdiff", ...args)));
    expect(new Set(Object.keys(files(40, String)).map(project.read))).toEqual(
      new Set([text(`one ${round}`, `two ${round}`)()]),
    );
  }
  expect([await patchOf(project, one.path), await patchOf(project, two.path)]).toEqual(["", ""]);
});

describe.skipIf(lacksDisk("ext4"))("on a disk that fills", () => {
  test("the patch still comes out, no file is harmed, and --apply finishes once there is room", async ({ world }) => {
    const disk = mountDisk(world, "ext4", 8 + rounds(2));
    const project = disk.at("proj");
    const text = (first, last) => () => `${first}\n${numbered(2000)}${last}\n`;
    project.write(files(8, text("start", "start")));
    const fork = await forkOf(project);
    project.write(files(8, text("start", "mine")));
    let last = "start";
    for (const [round, room] of [0, ...fc.sample(fc.noBias(fc.nat(220)), rounds(2))].entries()) {
      fork.write(files(8, text(round, "start")));
      await disk.sh(
        `sync -f .; cat /dev/zero >filler || true; sync -f .; cat /dev/zero >>filler || true; truncate -s -${room}K filler`,
      );
      expect(await patchOf(project)).toContain(`-${last}\n+${round}\n`);
      const { exitCode, stderr } = await project.run("fsdiff", "--apply", { reject: false });
      if (exitCode !== 0 || room === 0) expect(stderr).toMatch(/no space left/i);
      const texts = () => Object.keys(files(8, String)).map(project.read);
      for (const one of texts()) expect([text(last, "mine")(), text(round, "mine")()]).toContain(one);
      await disk.sh("rm filler; cd proj; fsdiff --apply");
      expect(new Set(texts())).toEqual(new Set([text(round, "mine")()]));
      expect(Object.keys(readTree(project.path))).toEqual(Object.keys(readTree(fork.path)));
      last = String(round);
    }
  });
});
