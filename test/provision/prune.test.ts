import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { isRoot, without } from "../fixtures/needs.ts";
import { test } from "../fixtures/world.ts";

const CLOCKS = ".local/state/vmctl/unused.json";
const DAY = 86_400_000;

const prune = async (world, ...args) => JSON.parse((await world.run("vmctl", "prune", "--json", ...args)).stdout);
const kept = (world) =>
  [".cache/confine", ".local/state/confine/homes"].flatMap((folder) => fs.readdirSync(join(world.home.path, folder)));

/** A project in which confine has run in place, and left something in its cache and its home. */
async function used(world, name: string) {
  const project = world.home.at(name);
  project.write({ file: "" });
  await project.run("confine", "-d", ".", "sh", "-c", `touch ~/.cache/kept ~/history; ln -s ${world.home.path} ~/out`);
  return project;
}

test("the caches of a project that is gone go once it has been seen so for a week", async ({ world }) => {
  const gone = await used(world, "gone");
  await used(world, "here");
  const record = join(world.home.path, ".local/state/confine/projects", kept(world)[0]);
  fs.utimesSync(record, 0, 0);
  fs.rmSync(gone.path, { recursive: true });

  expect(await prune(world, "--dry-run")).toMatchObject([{ kind: "cache", name: gone.path, state: "waiting" }]);
  expect(world.home.has(CLOCKS)).toBe(false);
  expect((await world.run("vmctl", "prune")).stdout).toMatch(/^kept, unused for only \ds: the caches of .*gone$/);
  world.home.write({ [CLOCKS]: world.home.read(CLOCKS).replace(/\d{13}/, String(Date.now() - 8 * DAY)) });
  expect(await prune(world, "--dry-run")).toMatchObject([{ state: "due" }]);
  expect(kept(world)).toHaveLength(4);

  expect(await prune(world)).toMatchObject([{ state: "removed" }]);
  expect(kept(world)).toEqual([expect.stringMatching(/^here-/), expect.stringMatching(/^here-/)]);
  expect(world.home.has("here/file")).toBe(true);
});

test("a project that comes back starts its grace afresh", async ({ world }) => {
  const { path } = await used(world, "proj");
  fs.renameSync(path, `${path}.away`);
  await prune(world);
  expect(world.home.read(CLOCKS)).toContain(path);
  fs.renameSync(`${path}.away`, path);
  expect(await prune(world)).toEqual([]);
  expect(world.home.read(CLOCKS)).not.toContain(path);
});

test("a run in a fork keeps the caches of a source that is gone", async ({ world, project }) => {
  const run = project.run("confine", "sh", "-c", "echo started; cat", { stdio: "pipe" });
  await new Promise((started) => run.stdout.once("data", started));
  fs.rmSync(project.path, { recursive: true });
  expect(await prune(world, "--older-than=0s")).toEqual([]);
  run.stdin.end();
  await run.catch(() => {});
  expect(await prune(world, "--older-than=0s")).toMatchObject([{ name: project.path, state: "removed" }]);
});

test.skipIf(without("root, to mount a disk", isRoot))(
  "a project on a disk that is not mounted is not gone",
  async ({ world }) => {
    const { stdout } = await world.home.run(
      ...["unshare", "--mount", "sh", "-ec"],
      `mkdir disk elsewhere; mount -t tmpfs none disk; mkdir disk/proj; confine -d disk/proj true
    mount --bind disk elsewhere; umount disk; vmctl prune --older-than=0s; echo unplugged
    mount --bind elsewhere disk; rmdir disk/proj; vmctl prune --older-than=0s`,
    );
    expect(stdout).toBe(`unplugged\nremoved: the caches of ${world.home.path}/disk/proj`);
  },
);

test("a project behind a link that leads nowhere is not gone", async ({ world }) => {
  await used(world, "work/proj");
  await world.home.sh("rm -r work; ln -s unplugged/work work");
  expect(await prune(world, "--older-than=0s")).toEqual([]);
});
