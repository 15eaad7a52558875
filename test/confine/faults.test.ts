import * as fs from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";
import { lacksDisk, mountDisk } from "../fixtures/disks.ts";
import { rounds } from "../fixtures/rounds.ts";
import { test as anyTier } from "../fixtures/world.ts";
import { processesWith, soon } from "../sandbox/hosts.ts";
import { confined, inPlace, MAY_FAIL, onEachTier } from "./each-tier.ts";

/** Enough for setting aside to take a while. The command starts no process, so a kill leaves none on any tier. */
const PLANT = `echo '[core] fsmonitor = x' >>.git/config; i=0; while [ $i -lt 150 ]; do echo >.git/hooks/h$((i+=1)); done`;

const plantedIn = (place): string[] => [
  ...fs.readdirSync(`${place.path}/.git/hooks`).filter((name) => /^h\d/.test(name)),
  ...(place.read(".git/config").includes("fsmonitor") ? ["config"] : []),
];

/** Kills `start(round)` at random moments of the time that it takes, and calls `check` after each. */
async function killAtRandom(count: number, start, check): Promise<void> {
  const begun = Date.now();
  await start(0);
  const length = Date.now() - begun;
  for (const [round, percent] of fc.sample(fc.noBias(fc.integer({ min: 20, max: 105 })), rounds(count)).entries()) {
    const run = start(round + 1);
    const timer = setTimeout(() => run.kill("SIGKILL"), (length * percent) / 100);
    await run;
    clearTimeout(timer);
    await check(round + 1);
  }
}

onEachTier((test) => {
  test("after a kill at any moment, nothing planted survives the next run", async ({ world, project }) => {
    const config = project.read(".git/config");
    await killAtRandom(
      3,
      () => inPlace(project, `${PLANT} # ${world.path}`, MAY_FAIL),
      async () => {
        await soon(() => processesWith(world.path)).toEqual([]);
        await inPlace(project, "true");
        expect([plantedIn(project), project.read(".git/config")]).toEqual([[], config]);
      },
    );
  });

  test("runs at once, in forks of their own, in one fork and in one folder, all succeed", async ({
    world,
    project,
  }) => {
    const ways = [[], ["-n", "shared"], ["-d", "."], ["-d", ".", "--net", "none"]];
    const runs = ways.flatMap((way) =>
      Array.from({ length: rounds(2) }, () => confined(project, "echo $$ >>log", ...way)),
    );
    await Promise.all(runs);
    const lines = (name: string) => world.home.read(`${name}/log`).split("\n").length - 1;
    expect(["proj.shared", "proj"].map(lines)).toEqual([rounds(2), 2 * rounds(2)]);
    expect(fs.readdirSync(world.home.path).filter((name) => /^proj\.\d+$/.test(name))).toHaveLength(rounds(2));
  });
});

anyTier("after a kill while a fork or a profile is made, the same call works", async ({ world, project }) => {
  world.write({ "bin/codex": `#!/bin/sh\n${PLANT}\n` });
  fs.chmodSync(`${world.path}/bin/codex`, 0o755);
  const start = (round: number, options = MAY_FAIL) =>
    project.run("confine", "-n", `${round}`, "codex", {
      ...options,
      env: { XDG_DATA_HOME: `${world.path}/data${round}` },
    });
  await killAtRandom(3, start, async (round) => {
    await start(round, { reject: true });
    expect(plantedIn(world.home.at(`proj.${round}`))).toEqual([]);
  });
});

anyTier.skipIf(lacksDisk("ext4"))("a run that fills the disk leaves nothing armed or lost", async ({ world }) => {
  const disk = mountDisk(world, "ext4", 8);
  const [project, options] = [disk.at("proj"), { env: { HOME: `${disk.path}/home` }, reject: false }];
  await disk.sh("mkdir home; git init -q proj");
  const config = project.read(".git/config");
  const fill = "cat /dev/zero >filler || true; i=0; while echo >filler$((i+=1)); do :; done";
  await inPlace(project, `${PLANT}; ${fill}`, options);
  expect(fs.readdirSync(`${project.path}/.git/hooks`).filter((name) => /^h\d/.test(name))).toEqual([]);
  expect(await project.sh("git config core.fsmonitor", MAY_FAIL)).toMatchObject({ stdout: "" });
  // A run that cannot be recorded does not start.
  const refused = await inPlace(project, "echo ran", options);
  expect(refused).toMatchObject({ exitCode: 125, stdout: "", stderr: expect.stringContaining("no space left") });
  await project.sh("rm filler*");
  expect(await inPlace(project, "true", options)).toMatchObject({ exitCode: 0 });
  expect([plantedIn(project), project.read(".git/config")]).toEqual([[], config]);
});
