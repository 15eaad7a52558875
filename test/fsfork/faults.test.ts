import * as fs from "node:fs";
import fc from "fast-check";
import { describe, expect } from "vitest";
import { lacksDisk, mountDisk } from "../fixtures/disks.ts";
import { readTree } from "../fixtures/files.ts";
import { lacks } from "../fixtures/needs.ts";
import { rounds } from "../fixtures/rounds.ts";
import { forkOf, test } from "../fixtures/world.ts";

const LONG = { timeout: rounds(120_000) };
const FORMS = { make: ["-n", "new"], refresh: ["--refresh", "old"], remove: ["--rm", "old"], prune: ["--prune"] };

/** Each edits a file, replaces a file by a folder or the reverse, and drops the history before it. */
const moveOn = (project, round: number) =>
  project.sh(`seq ${round} 4000 > long; echo ${round} > src/main.js; rm -rf either
    ${round % 2 ? "mkdir either; echo in > either/file" : "echo file > either"}
    git add -A; git commit -q --amend -m Step; git reflog expire --expire=now --all; git repack -adq`);

/**
 * Has `fault` run one form of fsfork beside a fork with work and an idle one. Whatever that does, each fork that is
 * then listed is whole, the same form then succeeds, and a prune leaves just the work.
 */
async function survives<Fault>(project, form: string, faults: Fault[], fault: (one: Fault, args: string[]) => unknown) {
  await project.sh("seq 5000 > steady");
  await moveOn(project, 0);
  const precious = await forkOf(project, "-n", "work");
  const patch = (await precious.sh("echo work | tee -a steady >> long; fsdiff")).stdout;
  const args = FORMS[form];
  for (const [round, one] of faults.entries()) {
    if (form !== "make") await forkOf(project, "-n", "old");
    if (form === "refresh") await moveOn(project, round + 1);
    await fault(one, args);
    const listed = JSON.parse((await project.run("fsfork", "-l", "--json")).stdout);
    const other = listed.find(({ name }) => name !== "work");
    if (form === "make" ? !other : other) await project.run("fsfork", ...args);
    if (form === "make" || form === "refresh") {
      const fork = project.at(`../proj.${args[1]}`);
      expect(readTree(fork.path)).toEqual(readTree(project.path));
      const script = "git status -s; git log --format=%s; touch long steady src/*; fsdiff --all";
      expect((await fork.sh(script)).stdout).toBe("Step");
    }
    await project.run("fsfork", "--prune");
    const left = fs.readdirSync(`${project.path}/..`).filter((name) => name.includes("proj."));
    expect(left.sort(), JSON.stringify(one)).toEqual([".proj.work.base", "proj.work"]);
  }
  expect((await precious.run("fsdiff")).stdout).toBe(patch);
}

const WRITING_CALLS = "/^(mkdir|rename|unlink|rmdir|link|symlink|pwrite|utimens|fchmod)";

describe.skipIf(lacks("strace")).for(Object.keys(FORMS))("%s", (form) => {
  test("loses nothing and needs no repair when it is killed", LONG, async ({ project, world }) => {
    const log = `${world.path}/calls`;
    const trace = (...words) => project.run("strace", "-o", log, "-e", WRITING_CALLS, ...words, { reject: false });
    let calls: string[] | undefined;
    const moments = fc.sample(fc.noBias(fc.nat(9999)), rounds(2) + 1);
    await survives(project, form, moments, async (moment, args) => {
      // The first run only shows which calls there are.
      if (!calls) {
        await trace("fsfork", ...args);
        calls = fs.readFileSync(log, "utf8").match(/^\w+(?=\()/gm);
        return;
      }
      const upTo = calls.slice(0, 1 + (moment % calls.length));
      const when = upTo.filter((call) => call === upTo.at(-1)).length;
      await trace("-e", `inject=${upTo.at(-1)}:signal=KILL:when=${when}`, "fsfork", ...args);
    });
  });
});

describe.skipIf(lacksDisk("ext4")).for(["make", "refresh"])("%s", (form) => {
  test("loses nothing and needs no repair when the disk fills", LONG, async ({ project, world }) => {
    const disk = mountDisk(world, "ext4", 8);
    await world.run("cp", "-a", project.path, disk.path);
    await survives(disk.at("proj"), form, fc.sample(fc.noBias(fc.nat(100)), rounds(1)), async (kilobytes, args) => {
      await disk.sh(`sync -f .; cat /dev/zero > filler || sync -f .; truncate -s -${kilobytes}K filler`);
      const { exitCode, stderr } = await disk.at("proj").run("fsfork", ...args, { reject: false });
      if (exitCode !== 0) expect(stderr).toMatch(/^fsfork: .*no space left on device/);
      fs.rmSync(`${disk.path}/filler`);
    });
  });
});

test("commands that run against each other on one fork lose no work", LONG, async ({ project }) => {
  const rivals = ["fsfork --refresh a", "fsfork --rm a", "fsfork --prune", "fsfork -n a", "fsfork -l", "fsdiff a"];
  const rival = fc.tuple(fc.constantFrom(...rivals, "fsdiff --apply a"), fc.nat(150));
  for (const [round, some] of fc.sample(fc.array(rival, { minLength: 4, maxLength: 5 }), rounds(1)).entries()) {
    if (!project.has("../proj.a")) await forkOf(project, "-n", "a");
    const [worker, ...others] = await Promise.all(
      [[`confine -n a touch work${round}`, 0], ...some].map(([script, delay]) =>
        project.sh(`sleep ${delay / 1000}; ${script}`, { reject: false }),
      ),
    );
    for (const { stderr } of [worker, ...others]) expect(stderr).not.toMatch(/\n\s+at |Error/);
    if (project.has("../proj.a")) await project.run("fsdiff", "--apply", "a");
    if (worker.exitCode === 0) expect(project.has(`work${round}`)).toBe(true);
    await project.run("fsfork", "--prune");
    expect(fs.readdirSync(`${project.path}/..`).filter((name) => name.includes("proj."))).toEqual([]);
  }
});
