import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { expect, test as plain, vi } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { makeWorld } from "../fixtures/world.ts";

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

// Each snapshot syncs its whole file system, and on a disk that would wait for what other tests write.
export const quickDisk = fs.existsSync("/dev/shm") ? "/dev/shm" : tmpdir();

export const exactly = (path: string) => readTree(path, { exact: true, skip: [] });

export const manyFiles = (folder: string, count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${folder}/${at}.txt`, `file ${at} of ${folder}\n`]));

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 90_000, interval: 25 });

/**
 * A folder with a few files, and `snapshot` to run in it. The command's clock starts two minutes
 * ahead, so that it trusts what it has seen as it does in daily use, and does not read everything again.
 */
export function makeSource(world, place = world.home.at("proj")) {
  place.write({ "README.md": "# proj\n", "src/main.js": "one\n", "src/lib.js": "two\n" });
  const clock = join(world.path, "clock");
  let shift = 0;
  function travel(milliseconds: number) {
    shift += milliseconds;
    fs.writeFileSync(`${clock}.new`, String(shift));
    fs.renameSync(`${clock}.new`, clock);
  }
  travel(2 * MINUTE);
  fs.copyFileSync(join(import.meta.dirname, "shifted-clock.cjs"), `${clock}.cjs`);
  Object.assign(world.env, { CLOCK_SHIFT: clock, NODE_OPTIONS: `--require ${clock}.cjs` });
  const snapshot = (...args) => place.run("snapshot", ...args);
  const store = place.at(`../backups-${basename(place.path)}`);
  return {
    ...place,
    store,
    travel,
    snapshot,
    attempt: (...args) => snapshot(...args, { reject: false }),
    /** Takes a snapshot, and returns it as a place with a name. */
    async take(...args) {
      const { stdout } = await snapshot(...args);
      return { ...place.at(stdout), name: basename(stdout) };
    },
    list: async (...args) => JSON.parse((await snapshot("list", "--json", ...args)).stdout),
    names: () => (store.has(".") ? fs.readdirSync(store.path).filter((name) => name.endsWith("Z")) : []).sort(),
    inode: (path: string) => fs.lstatSync(join(place.path, path)).ino,
    expectSound: async () => expect((await snapshot("verify")).stdout).toBe(""),
  };
}

/** Changes a file's first byte as a failing disk would: its size and time stay. */
export function rot(path: string): void {
  const { mtimeNs } = fs.statSync(path, { bigint: true });
  const bytes = fs.readFileSync(path);
  bytes[0] ^= 1;
  fs.writeFileSync(path, bytes);
  const time = `@${mtimeNs / 10n ** 9n}.${String(mtimeNs % 10n ** 9n).padStart(9, "0")}`;
  execFileSync("touch", ["-m", "-d", time, path]);
}

const testsOn = (parent: string) =>
  plain.extend({
    async world({}, use) {
      const world = makeWorld(parent);
      await use(world);
      world.remove();
    },
    source: ({ world }, use) => use(makeSource(world)),
  });

export const test = testsOn(quickDisk);

/** For what needs a real disk, or runs programs from the world. */
export const testOnDisk = testsOn(tmpdir());
