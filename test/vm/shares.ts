import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { shareOf } from "../machines/contract-shares.ts";

const FILE_WORK = `
import fcntl, mmap, os, socket, sqlite3, stat
with open("gone", "w+") as gone:
    os.unlink("gone"); gone.write("still here"); gone.seek(0)
    assert gone.read() == "still here" and os.fstat(gone.fileno()).st_nlink == 0
with open("mapped", "w+b") as file:
    file.truncate(5); fcntl.flock(file, fcntl.LOCK_EX)
    with mmap.mmap(file.fileno(), 5) as memory: memory[:] = b"bytes"
os.link("mapped", "twin"); os.unlink("mapped"); os.utime("twin", ns=(0, 1_500_000_000_123_456_789))
os.mkdir("many")
for number in range(60): open(b"many/\\xff\\n%d" % number, "w").close()
for entry in os.scandir(b"many"): os.unlink(entry.path)
os.rmdir("many")
os.mkfifo("pipe"); socket.socket(socket.AF_UNIX).bind("socket")
assert stat.S_ISSOCK(os.stat("socket").st_mode)
base = sqlite3.connect("base"); base.executescript("pragma journal_mode=wal; create table t(x); insert into t values(1)")
assert base.execute("select x from t").fetchall() == [(1,)]
`;

export function shareTests(machine): void {
  const target = "/home/ubuntu/work";
  const work = () => machine.world.home.at("work");
  const inWork = (script: string, how = {}, options = {}) => machine.sh(script, { cwd: target, ...how }, options);

  machine.test("git, links, mapped files, sockets and a database work in a share", async () => {
    work().write({ "data.bin": randomBytes(700_001) });
    await machine.driver.do("mount", machine.name, shareOf(work(), target));
    await inWork(`git init -q; cp data.bin copy.bin; ln -s data.bin link; printf '#!/bin/sh\\n' > run; chmod 755 run; ./run
      git add -A; git -c user.name=Test -c user.email=test@example.invalid commit -qm Start`);
    expect(await work().git("status", "--porcelain")).toBe("");
    await work().git("fsck", "--strict");
    await work().run("cmp", "link", "copy.bin");
    await inWork("python3 -", {}, { input: FILE_WORK });
    expect(work().read("twin")).toBe("bytes");
    expect(fs.statSync(join(work().path, "twin"), { bigint: true }).mtimeNs).toBe(1_500_000_000_123_456_789n);
  });

  machine.test("the guest reads at once what the host has written, and appends after it", async () => {
    const script = "cat note; echo ready; read -r; echo guest >> note; cat note";
    work().write({ note: "one\n" });
    const args = [machine.name, { command: ["bash", "-c", script], cwd: target }];
    const guest = machine.driver.call("exec", args, { stdio: "pipe" });
    await new Promise((ready) => guest.stdout.on("data", (chunk) => chunk.includes("ready") && ready()));
    fs.appendFileSync(join(work().path, "note"), "host\n");
    guest.stdin.end("\n");
    expect((await guest).stdout).toBe("one\nready\none\nhost\nguest");
  });

  machine.test("what root makes in a share is the host user's, and is neither a device nor setuid", async () => {
    await inWork("cp /bin/true mine; chown 0:0 mine; chmod 6755 mine; ! mknod device c 1 3", { asRoot: true });
    expect(fs.statSync(join(work().path, "mine"))).toMatchObject({ uid: machine.world.uid, mode: 0o100755 });
    expect(work().has("device")).toBe(false);
  });

  machine.test("a command in the guest deletes the whole share, and snapshot restore brings it back", async () => {
    await work().sh("rm pipe socket; snapshot");
    const before = readTree(work().path);
    await inWork("find . -mindepth 1 -delete", { asRoot: true });
    expect(fs.readdirSync(work().path)).toEqual([]);
    await work().run("snapshot", "restore", "latest");
    expect(readTree(work().path)).toEqual(before);
    expect((await inWork("cmp link copy.bin; git log --format=%s")).stdout).toBe("Start");
  });

  machine.test("a share that the guest has unmounted comes back at the next start", async () => {
    await machine.sh(`umount ${target}; test ! -e ${target}/note`, { asRoot: true });
    await machine.driver.do("start", machine.spec);
    await inWork("test -e note");
    await machine.driver.do("unmount", machine.name, target);
  });

  machine.test("a share that the guest cannot mount is refused, and is not registered", async () => {
    await machine.sh("touch plain");
    const mounting = machine.driver.do("mount", machine.name, shareOf(work(), "/home/ubuntu/plain"));
    await expect(mounting).rejects.toThrow(/plain: the guest cannot mount this: File exists/);
    expect((await machine.driver.state(machine.name)).shares).not.toContainEqual(
      expect.objectContaining({ source: work().path }),
    );
  });

  machine.test("vmctl's own records are never shared", async () => {
    const mounting = machine.driver.do("mount", machine.name, shareOf(machine.world.home, "/mnt/home"));
    await expect(mounting).rejects.toThrow(/keys and records/);
  });
}
