import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { listSnapshots, restoreSnapshot, takeSnapshot, verifySnapshots } from "../../packages/store/src/index.ts";
import { readTree } from "../fixtures/files.ts";
import { rounds } from "../fixtures/rounds.ts";
import { exactly, manyFiles, test } from "./stores.ts";

const LONG = { timeout: 900_000 };
const FOLDERS = 6;

function prepare(source) {
  for (let at = 0; at < FOLDERS; at++) source.write(manyFiles(`part${at}`, 30));
  const place = { source: source.path, store: source.store.path };
  let edits = 0;
  return {
    place,
    edit: () => source.write({ [`part${++edits % FOLDERS}/0.txt`]: `edit ${edits}`, "README.md": `edit ${edits}` }),
    async expectAllSound() {
      const { checked, findings } = await verifySnapshots(place);
      expect([checked, findings]).toEqual([source.names(), []]);
    },
    expectNoRemains() {
      const hidden = fs.readdirSync(join(place.store, ".paddock"));
      expect(hidden.filter((name) => /Z$|tmp$/.test(name)).sort()).toEqual(source.names());
    },
  };
}

/**
 * Runs a command, and kills it `delay` milliseconds after it first changes a watched folder, so that the
 * moments fall within its work and not within Node's start. Returns how long it worked, unless it was killed.
 */
async function runAndKill(source, args: string[], delay?: number): Promise<number | undefined> {
  const running = source.attempt(...args);
  let start: number | undefined;
  let timer: NodeJS.Timeout | undefined;
  const watchers = [source.store.path, join(source.store.path, ".paddock")].map((path) =>
    fs.watch(path, () => {
      if (start !== undefined) return;
      start = performance.now();
      if (delay === undefined) return;
      if (delay < 1) running.kill("SIGKILL");
      else timer = setTimeout(() => running.kill("SIGKILL"), delay);
    }),
  );
  const { signal, exitCode, stderr } = await running;
  clearTimeout(timer);
  for (const watcher of watchers) watcher.close();
  if (signal) return undefined;
  expect(exitCode, stderr).toBe(0);
  return performance.now() - (start ?? performance.now());
}

/** Repeats `round` until `count` of its commands have died of a kill. */
async function killRepeatedly(source, count: number, round: (run: (...args) => Promise<boolean>) => Promise<void>) {
  let [kills, span] = [0, undefined as number | undefined];
  for (const share of fc.sample(fc.noBias(fc.nat(999)), rounds(count) * 10)) {
    await round(async (...args) => {
      const worked = await runAndKill(source, args, span === undefined ? undefined : (span * share) / 1000);
      if (worked === undefined) kills++;
      else span = ((span ?? worked) + worked) / 2;
      // Only the runs that outlive their kill tell the span, and those are the short ones.
      span *= worked === undefined ? 1.03 : 1;
      return worked === undefined;
    });
    if (kills === rounds(count)) return;
  }
  expect(kills).toBe(rounds(count));
}

test("SIGKILL at any moment of taking a snapshot leaves only whole ones", LONG, async ({ source }) => {
  const { place, edit, expectAllSound, expectNoRemains } = prepare(source);
  await takeSnapshot(place, { keep: 3 });
  await killRepeatedly(source, 50, async (run) => {
    edit();
    const wasKilled = await run();
    await expectAllSound();
    if (wasKilled) return;
    expectNoRemains();
    expect(exactly(join(place.store, source.names().at(-1)))).toEqual(exactly(source.path));
  });
  expect(exactly((await source.take()).path)).toEqual(exactly(source.path));
  expectNoRemains();
});

test(
  "SIGKILL at any moment of pruning leaves only whole snapshots, the newest among them",
  LONG,
  async ({ source }) => {
    const { place, edit, expectAllSound, expectNoRemains } = prepare(source);
    await killRepeatedly(source, 30, async (run) => {
      while (source.names().length < 3) {
        edit();
        await takeSnapshot(place, { keep: 9 });
        expectNoRemains();
      }
      await takeSnapshot(place, { keep: 9 });
      const newest = source.names().at(-1);
      await run("prune", "--keep", "1");
      expect(source.names()).toContain(newest);
      await expectAllSound();
    });
  },
);

test("SIGKILL at any moment of a restore loses nothing, and the next one finishes it", LONG, async ({ source }) => {
  const { place, expectAllSound } = prepare(source);
  // Enough for the restore to bring them back in bulk.
  source.write(manyFiles("part1", 170));
  await source.git("init", "-q", "--template=");
  await source.commit();
  await source.git("gc", "-q");
  const good = exactly(source.path);
  let round = 0;
  await killRepeatedly(source, 50, async (run) => {
    const { name } = await takeSnapshot(place, { keep: 1 });
    for (const path of [".git", "part1", "part4"]) fs.rmSync(join(source.path, path), { recursive: true });
    const work = { "part2/3.txt": `only copy ${++round}`, "new/file": `only copy ${round}` };
    source.write(work);
    await run("restore", name);
    await expectAllSound();
    await restoreSnapshot(place, { when: name });
    expect(exactly(source.path)).toEqual(good);
    const { snapshots, interrupted } = await listSnapshots(place);
    expect(interrupted).toBeUndefined();
    expect(snapshots.map(({ path }) => readTree(path))).toContainEqual(expect.objectContaining(work));
    // Each round looks like a wipe, and what is kept for those would pile up.
    fs.rmSync(place.store, { recursive: true });
  });
});
