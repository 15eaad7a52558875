import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { pruneSnapshots, restoreSnapshot, takeSnapshot, verifySnapshots } from "../../packages/store/src/index.ts";
import { readTree } from "../fixtures/files.ts";
import { isRoot, without } from "../fixtures/needs.ts";
import { rounds } from "../fixtures/rounds.ts";
import { exactly, makeSource, manyFiles, test } from "./stores.ts";

const LONG = { timeout: 900_000 };

test("take, restore, prune, verify and list can run against each other on one store", LONG, async ({ source }) => {
  source.write(manyFiles("many", 220));
  await source.take("--keep", "2");
  const many = exactly(join(source.path, "many"));
  async function repeat(step: (round: number) => Promise<unknown>): Promise<void> {
    for (let round = 0; round < rounds(4); round++) await step(round);
  }
  /** A reader may find that what it chose has just been pruned, and nothing worse. */
  async function read(...args): Promise<boolean> {
    const { exitCode, stdout, stderr } = await source.attempt(...args);
    if (exitCode !== 0) expect(stdout + stderr).toMatch(/^snapshot: \S+: has just been pruned/);
    return exitCode === 0;
  }
  await Promise.all([
    repeat(async (round) => {
      source.write({ count: `${round}` });
      await source.take();
    }),
    repeat(async (round) => {
      source.write({ "README.md": `only copy ${round}` });
      const { stderr } = await source.snapshot("restore", "latest", "README.md");
      // Where a take came first, `latest` held it already.
      const undo = /saved as (\S+)/.exec(stderr)?.[1];
      expect(undo ? source.store.read(`${undo}/README.md`) : source.read("README.md")).toBe(`only copy ${round}`);
    }),
    repeat(() => source.snapshot("prune", "--keep", "1")),
    repeat(async () => (await read("verify")) && read("list", "many")),
    repeat(async (round) => {
      const into = source.at(`../into${round}`).path;
      if (await read("restore", "latest", "--into", into)) expect(exactly(join(into, "many"))).toEqual(many);
      fs.rmSync(into, { recursive: true, force: true });
    }),
  ]);
  expect(exactly((await source.take()).path)).toEqual(exactly(source.path));
  await source.expectSound();
});

/** A disk in memory, whose room for bytes and for names can be set at any time. */
function mountTight(world) {
  const path = fs.mkdtempSync(join(world.path, "tight-"));
  execFileSync("mount", ["-t", "tmpfs", "-o", "size=64m,nr_inodes=64k", "tight", path]);
  world.beforeRemoval.push(() => spawnSync("umount", ["--lazy", path]));
  function leaveRoom(pages: number, names: number): void {
    const { blocks, bfree, bsize, files, ffree } = fs.statfsSync(path);
    const limits = `size=${(blocks - bfree + pages) * bsize},nr_inodes=${files - ffree + names + 1}`;
    execFileSync("mount", ["-o", `remount,${limits}`, path]);
  }
  return { ...world.at(path), leaveRoom };
}

const AMPLE = 10_000;

test.skipIf(without("root", isRoot))(
  "wherever the disk fills, nothing is lost and all goes on",
  LONG,
  async ({ world }) => {
    const disk = mountTight(world);
    const source = makeSource(world, disk.at("proj"));
    const place = { source: source.path, store: source.store.path };
    source.write(manyFiles("many", 210));
    const good = exactly(source.path);
    const room = fc.noBias(fc.oneof(fc.nat(12), fc.nat(250)));
    const limits = fc.oneof(fc.tuple(room, fc.constant(AMPLE)), fc.tuple(fc.constant(AMPLE), room));
    let failures = 0;
    for (const [round, [pages, names]] of fc.sample(limits, rounds(15)).entries()) {
      async function tightly(job: () => Promise<unknown>): Promise<void> {
        disk.leaveRoom(pages, names);
        await job().catch((error) => expect(error.code, `failure ${++failures}: ${error.stack}`).toBe("ENOSPC"));
        disk.leaveRoom(AMPLE, AMPLE);
        expect((await verifySnapshots(place)).findings).toEqual([]);
      }
      const { name } = await takeSnapshot(place);
      const work = { "src/main.js": `only copy ${round}`, "new/file": `only copy ${round}` };
      source.write(work);
      if (round % 2) await tightly(() => takeSnapshot(place));
      fs.rmSync(join(source.path, "many"), { recursive: true });
      await tightly(() => restoreSnapshot(place, { when: name }));
      await restoreSnapshot(place, { when: name });
      expect(exactly(source.path)).toEqual(good);
      expect(source.names().map((one) => readTree(join(place.store, one)))).toContainEqual(
        expect.objectContaining(work),
      );
      await tightly(() => pruneSnapshots(place, { keep: 1 }));
      expect(exactly((await takeSnapshot(place)).path)).toEqual(good);
      fs.rmSync(place.store, { recursive: true });
    }
    expect(failures).toBeGreaterThan(0);
  },
);
