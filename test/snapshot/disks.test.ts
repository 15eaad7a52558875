import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { lacksDisk, mountDisk } from "../fixtures/disks.ts";
import { isRoot, lacks, without } from "../fixtures/needs.ts";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { eventually, exactly, makeSource, manyFiles, testOnDisk as test } from "./stores.ts";

const MIB = 2 ** 20;
const onSmallDisk = test.skipIf(lacksDisk("ext4"));

const fill = (disk) =>
  disk.sh("for size in 64k 1k; do dd if=/dev/zero bs=$size >> filler 2>/dev/null || sync -f .; done");

onSmallDisk(
  "on a full disk older snapshots stay intact, and the loop says so and tries again",
  async ({ world, source }) => {
    const disk = mountDisk(world, "ext4", 16);
    const to = ["--to", join(disk.path, "store")];
    const first = await source.take(...to, "--keep", "1");
    source.write({ large: randomBytes(20 * MIB) });
    const used = disk.usedBytes();
    expect(await source.attempt(...to)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("no space left"),
    });
    expect(disk.usedBytes()).toBeLessThan(used + MIB);

    await fill(disk);
    source.write({ large: randomBytes(MIB) });
    const loop = source.attempt("--every", "0.1s", ...to);
    world.beforeRemoval.push(() => loop.kill("SIGKILL"));
    let said = "";
    loop.stderr.on("data", (text) => (said += text));
    await eventually(() => expect(said).toMatch(/no space left.*no space left/s));
    await source.snapshot("verify", first.name, ...to);
    await disk.sh("rm filler");
    await eventually(() => expect(said).toContain("snapshots work again"));
    loop.kill();
    expect(exactly((await loop).stdout)).toEqual(exactly(source.path));
  },
);

onSmallDisk("a full store still restores all that is safe to, and pruning makes room", async ({ world, source }) => {
  const disk = mountDisk(world, "ext4", 16);
  const to = ["--to", join(disk.path, "store")];
  for (let round = 0; round < 2; round++) {
    source.write({ large: randomBytes(2 * MIB) });
    await source.take(...to);
  }
  await fill(disk);
  await source.sh("rm -r src; echo only copy > README.md");
  const { exitCode, stderr } = await source.attempt("restore", "latest", ...to);
  expect([exitCode, source.read("src/lib.js"), source.read("README.md")]).toEqual([1, "two\n", "only copy\n"]);
  expect(stderr).toContain("no room to save the present state");
  await source.snapshot("prune", "--keep", "1", ...to);
  await source.snapshot("restore", "latest", ...to);
  expect(source.read("README.md")).toBe("# proj\n");
});

onSmallDisk("a restore that fills the disk leaves no half file, and the same words finish it", async ({ world }) => {
  const disk = mountDisk(world, "ext4", 16);
  const source = makeSource(world, disk.at("proj"));
  const to = ["--to", join(world.path, "store")];
  await source.git("init", "-q");
  source.write({ ...manyFiles("a", 5), ".git/zz-large": randomBytes(4 * MIB) });
  await source.commit();
  const before = exactly(source.path);
  await source.take(...to);
  await source.sh("rm -rf .git ./*");
  await disk.sh("fallocate -l 2M room");
  await fill(disk);
  await disk.sh("rm room; sync -f .");
  expect((await source.attempt("restore", "latest", ...to)).stderr).toContain("no space left");
  for (const [path, state] of Object.entries(exactly(source.path)))
    if (!state.startsWith("40")) expect(state).toBe(before[path]);
  expect((await source.snapshot("list", ...to)).stderr).toContain("a restore was interrupted");
  await disk.sh("rm filler");
  await source.snapshot("restore", "latest", ...to);
  expect(exactly(source.path)).toEqual(before);
  expect((await source.snapshot("list", ...to)).stderr).toBe("");
});

onSmallDisk("a store that has turned read-only still gives back what it has", async ({ world, source }) => {
  const disk = mountDisk(world, "ext4", 16);
  const before = exactly(source.path);
  await source.take("--to", disk.path);
  await source.sh(`mount -o remount,ro ${disk.path}; rm -r src; snapshot restore latest --to ${disk.path}`);
  expect(exactly(source.path)).toEqual(before);
});

test.skipIf(lacksDisk("coarse"))(
  "a store that keeps only whole seconds still shares its files",
  async ({ world, source }) => {
    const to = ["--to", mountDisk(world, "coarse", 16).at("store").path];
    await source.take(...to);
    source.write({ new: "n" });
    expect(fs.statSync(join((await source.take(...to)).path, "README.md")).nlink).toBe(2);
  },
);

const lacksExfat =
  lacksDisk("ext4") || without("FUSE", fs.existsSync("/dev/fuse")) || lacks("mkfs.exfat", "mount.exfat-fuse");

test.skipIf(lacksExfat)(
  "a disk without links or modes gets copies, and restores exactly",
  async ({ world, source }) => {
    await world.sh(
      "truncate -s 32M stick.img; mkfs.exfat stick.img; mkdir stick; mount -t exfat-fuse -o loop stick.img stick",
    );
    world.beforeRemoval.push(() => spawnSync("umount", ["--lazy", join(world.path, "stick")]));
    const to = ["--to", join(world.path, "stick/store")];
    await source.sh("ln -s src/main.js link; chmod 750 src/lib.js");
    await source.take(...to);
    source.write({ new: "n" });
    const second = await source.take(...to);
    expect([second.read("README.md"), (await source.take(...to)).name]).toEqual(["# proj\n", second.name]);
    const before = exactly(source.path);
    await source.sh("rm -r ./*");
    await source.snapshot("restore", second.name, ...to);
    expect(exactly(source.path)).toEqual(before);
    await source.snapshot("verify", ...to);

    source.write({ "readme.md": "differs in case alone", "what?": "not a name there" });
    const { exitCode, stdout, stderr } = await source.attempt(...to);
    expect([exitCode, source.at(stdout).read("src/lib.js")]).toEqual([1, "two\n"]);
    expect(stderr).toContain("2 paths could not be saved");
    await source.snapshot("verify", ...to);
  },
);

test.skipIf(without("root", isRoot))("another user's store is not written to", async ({ world, source }) => {
  await source.snapshot(unprivileged(world));
  source.write({ new: "n" });
  const before = fs.readFileSync(join(source.store.path, ".paddock/store.json"));
  expect((await source.attempt("--keep", "5")).stderr).toContain("belongs to another user");
  expect(fs.readFileSync(join(source.store.path, ".paddock/store.json"))).toEqual(before);
  expect((await source.store.sh("find . -user 0")).stdout).toBe("");
});

onSmallDisk(
  "a copy that has as many links as the disk allows is made anew, and is no damage",
  async ({ world, source }) => {
    const disk = mountDisk(world, "ext4", 16);
    const to = ["--to", join(disk.path, "store")];
    const copy = join((await source.take(...to)).path, "README.md");
    expect(() => {
      for (let at = 0; at < 2 ** 16; at++) fs.linkSync(copy, `${disk.path}/${at}`);
    }).toThrow("EMLINK");
    source.write({ new: "n" });
    const { stdout, stderr } = await source.snapshot(...to);
    expect([stderr, exactly(stdout)]).toEqual(["", exactly(source.path)]);
    await source.snapshot("verify", ...to);
  },
);
