import { readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, vi } from "vitest";
import { Failure } from "../../packages/cli/src/index.ts";
import { findChanges, openFork } from "../../packages/forks/src/index.ts";
import { readManifest } from "../../packages/forks/src/manifest.ts";
import { patchChunks } from "../../packages/patch/src/index.ts";
import { Folder } from "../../packages/sys/src/index.ts";
import { lacksDisk, mountDisk } from "../fixtures/disks.ts";
import { rounds } from "../fixtures/rounds.ts";
import { forkOf, test } from "../fixtures/world.ts";
import { noise, patchOf } from "./round-trip.ts";

/** Puts the manifest of a fork as 0.2.0 wrote it. */
function toFirstFormat(base) {
  const manifest = Folder.with(base.path, readManifest);
  const columns = ["path", "mode", "size", "ctime", "inode", "sourceCtime", "sourceInode", "pack", "offset"];
  const rows = Array.from({ length: manifest.size }, (_, at) =>
    columns.map((column) => ({ path: manifest.paths.at(at), ...manifest.at(at) })[column]),
  );
  base.write({ "manifest.json": JSON.stringify({ format: 1, generation: manifest.generation, columns, rows }) });
  rmSync(`${base.path}/manifest`);
}

test("a fork with a manifest of format 1 is compared, applied and refreshed", async ({ world, project, fork }) => {
  const base = world.home.at(".proj.1.base");
  toFirstFormat(base);
  fork.write({ "src/main.js": "one\n2\nthree\n", "src/new.js": "new\n" });
  expect((await project.run("fsdiff", "--name-status")).stdout).toBe("M\tsrc/main.js\nA\tsrc/new.js");
  await project.run("fsdiff", "--apply");
  expect(project.read("src/main.js")).toBe("one\n2\nthree\n");
  await project.run("fsfork", "--refresh", fork.path);
  expect([base.has("manifest"), base.has("manifest.json")]).toEqual([true, false]);
  fork.write({ "README.md": "changed\n" });
  expect((await project.run("fsdiff", "--name-status")).stdout).toBe("M\tREADME.md");
});

function patchInProcess(fork): string {
  const opened = openFork(fork.path);
  try {
    return Buffer.concat([...patchChunks(findChanges(opened).changes)]).toString();
  } finally {
    opened.close();
  }
}

test("a ledger of 0.2.0 still tells what was taken", async ({ world, project, fork }) => {
  await fork.sh("echo four >>src/main.js; fsdiff --apply; echo five >>src/main.js");
  project.write({ "src/main.js": "mine\n" });
  const base = world.home.at(".proj.1.base");
  const { sum, resting, ...first } = JSON.parse(base.read("ledger.json"));
  base.write({ "ledger.json": `${JSON.stringify(first, null, 2)}\n` });
  expect(await patchOf(project)).toContain(" four\n+five\n");
});

const damage = fc.record({ at: fc.nat(), byte: fc.nat(255), kind: fc.constantFrom("set", "digit", "cut", "drop") });

function damaged(bytes: Buffer, { at, byte, kind }): Buffer {
  const [head, tail] = [bytes.subarray(0, at % bytes.length), bytes.subarray((at % bytes.length) + 1)];
  if (kind === "cut") return head;
  return Buffer.concat([head, Buffer.from(kind === "drop" ? [] : [kind === "set" ? byte : 48 + (byte % 10)]), tail]);
}

test("a damaged manifest or ledger is named, or else the patch is right", async ({ world, fork }) => {
  await fork.sh("echo four >>src/main.js; fsdiff --apply; echo five >>src/main.js; echo new >new; fsdiff >../patch");
  const right = patchInProcess(fork);
  const trial = fc.property(fc.constantFrom("manifest", "ledger.json"), damage, (name, how) => {
    const path = `${world.home.path}/.proj.1.base/${name}`;
    const whole = readFileSync(path);
    writeFileSync(path, damaged(whole, how), { flag: "w" });
    try {
      expect(patchInProcess(fork)).toBe(right);
    } catch (error) {
      if (!(error instanceof Failure && error.subject === path)) throw error;
    } finally {
      writeFileSync(path, whole);
    }
  });
  fc.assert(trial, { numRuns: rounds(100) });
});

test("whatever the journal of --apply holds, no file of the user's goes", async ({ world, project, fork }) => {
  project.write({ "src/mine": "mine\n" });
  world.home.write({ ".paddock-1-a.tmp": "outside\n", "proj/.paddock-2-b.tmp/kept": "kept\n" });
  const odd = ["src/mine", "../.paddock-1-a.tmp", ".paddock-2-b.tmp", `${"x".repeat(300)}/.paddock-1-a.tmp`];
  for (const [round, text] of [...odd, ...fc.sample(fc.string({ unit: "binary" }), rounds(1))].entries()) {
    world.home.write({ ".proj.1.base/apply.1/unfinished": text });
    fork.write({ new: `${round}\n` });
    await project.run("fsdiff", "--apply");
    expect(project.read("new")).toBe(`${round}\n`);
  }
  expect(["src/mine", "../.paddock-1-a.tmp", ".paddock-2-b.tmp/kept"].every(project.has)).toBe(true);
});

test("a taken file that has come to rest is not read again, until either side is touched", async ({
  world,
  project,
  fork,
}) => {
  await fork.sh("echo four >>src/main.js; fsdiff --apply");
  const resting = () => JSON.parse(world.home.read(".proj.1.base/ledger.json")).resting.length;
  expect([patchInProcess(fork), resting()]).toEqual(["", 0]);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 120_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect([patchInProcess(fork), resting()]).toEqual(["", 1]);
  expect((await project.run("fsdiff", "--all", "--name-status")).stdout).toBe("M\tsrc/main.js");

  const found = () => {
    const opened = openFork(fork.path);
    const { changes, reverted, differs } = findChanges(opened);
    opened.close();
    return [changes.length, reverted.length, differs];
  };
  const packs = `${world.home.path}/.proj.1.base/packs`;
  await project.run("mv", `${packs}/handed`, `${packs}/away`);
  expect(found()).toEqual([0, 0, true]);
  await project.run("mv", `${packs}/away`, `${packs}/handed`);
  await project.git("checkout", "src/main.js");
  expect(found()).toEqual([0, 1, true]);
  await project.run("cp", `${fork.path}/src/main.js`, "src/main.js");
  expect(found()).toEqual([0, 0, true]);
  await fork.sh(
    "touch -r src/main.js ../time; printf F | dd of=src/main.js conv=notrunc; touch -r ../time src/main.js",
  );
  expect(found()).toEqual([1, 0, true]);
});

test("versions that were only looked at do not pile up, and one that was kept stays", async ({
  world,
  project,
  fork,
}) => {
  await fork.sh("echo kept >new; fsdiff >../patch; for n in 1 2 3 4 5 6 7; do echo $n >new; fsdiff >/dev/null; done");
  const handed = `${world.home.path}/.proj.1.base/packs/handed`;
  for (const name of readdirSync(handed)) utimesSync(`${handed}/${name}`, 0, 0);
  await fork.sh("fsdiff >/dev/null");
  expect(readdirSync(handed)).toHaveLength(6);
  await project.git("apply", "../patch");
  expect(await patchOf(project)).toContain("-kept\n+7\n");
});

test.skipIf(lacksDisk("xfs"))(
  "where blocks can be shared, a large version that is handed out takes no room",
  async ({ world }) => {
    const disk = mountDisk(world, "xfs");
    const project = disk.at("proj");
    project.write({ large: noise(20e6) });
    const fork = await forkOf(project);
    await fork.sh("echo first >>large");
    const used = disk.usedBytes();
    await fork.sh("fsdiff >../patch; echo second >>large");
    expect(disk.usedBytes() - used).toBeLessThan(10e6);
    await project.sh("git apply ../patch; fsdiff | git apply; cmp large ../proj.1/large");
  },
);
