import * as fs from "node:fs";
import { expect, onTestFinished } from "vitest";
import { call, onEachHost, perl, processesWith, soon } from "./hosts.ts";

/** A number of seconds that no other `sleep` has. */
const uniqueSeconds = () => `1000.${Math.random().toString().slice(2)}`;

async function started(box, script: string, options = {}) {
  const run = box.confined(script, [], options);
  await soon(() => box.project.has("ready")).toBe(true);
  return { run };
}

onEachHost((test, { tier }) => {
  test("outside processes cannot be signalled, traced, read or slowed", async ({ box }) => {
    const victim = box.unconfined(
      `exec ${perl(`$SIG{USR1} = "IGNORE"; syscall(${call(157, 167)}, 0x59616d61, -1); open R, ">ready"; sleep 1 while 1`)}`,
    );
    onTestFinished(() => void victim.kill("SIGKILL"));
    await soon(() => box.project.has("ready")).toBe(true);
    const { pid } = victim;
    await box.refuses({
      kill: `kill -USR1 ${pid}`,
      tgkill: perl(`syscall(${call(234, 131)}, ${pid}, ${pid}, 10) == 0 or die`),
      pidfd: perl(`syscall(424, syscall(434, ${pid}, 0), 10, 0, 0) == 0 or die`),
      ptrace: perl(`syscall(${call(101, 117)}, 0x4206, ${pid}, 0, 0) == 0 or die`),
      environment: `grep -a OUT= /proc/${pid}/environ`,
      descriptors: `readlink /proc/${pid}/fd/1`,
      renice: perl(`setpriority(0, ${pid}, 19) or die`),
      limits: perl(`$l = pack("QQ", 0, 0); syscall(${call(302, 261)}, ${pid}, 4, $l, 0) == 0 or die`),
      scheduler: perl(`$p = pack("i", 0); syscall(${call(144, 119)}, ${pid}, 3, $p) == 0 or die`),
      "out-of-memory score": `echo 500 > /proc/${pid}/oom_score_adj`,
    });
  });

  test("a signal to the process group, or by a descriptor's owner, stays inside", async ({ box }) => {
    box.project.write({
      group: 'trap "echo inside" USR2; kill -USR2 0; sleep 0.1',
      owner: perl(
        `pipe R, W; fcntl(R, F_SETOWN, 0 + $ENV{CALLER}); fcntl(R, 10, 12); fcntl(R, F_SETFL, 8192); syswrite W, "x"`,
      ),
    });
    const heard = async (prefix: string) => {
      const script = `export CALLER=$$; trap 'echo caller' USR2; ${prefix} bash group; ${prefix} bash owner; true`;
      return (await box.unconfined(script, { detached: true })).stdout.split("\n");
    };
    expect(await heard("")).toEqual(["inside", "caller", "caller"]);
    expect(await heard("confine -d . -e CALLER")).toEqual(["inside"]);
  });

  test("confine's own processes are out of reach", async ({ box }) => {
    const { stdout, stderr, exitCode } = await box.confined(
      `kill -USR1 $PPID; kill -KILL $PPID; for task in /proc/$PPID/task/*; do for part in mem environ exe root cwd ns/mnt fd/3; do
        (: < $task/$part) && echo $part; done; done; exit 7`,
    );
    expect([stdout, exitCode]).toEqual(["", 7]);
    expect(stderr).not.toContain("Debugger");
  });

  test("processes of the run can signal and tune each other", async ({ box }) => {
    await box.allows({
      kill: "sleep 100 & kill $!; wait $!; test $? = 143",
      group: "set -m; (sleep 100 & sleep 100) & kill -- -$!; wait $!; test $? = 143",
      orphan: "(setsid sleep 100 & echo $! > pid); kill $(cat pid)",
      gone: "true & wait; kill -0 $! 2>&1 | grep 'No such process'",
      renice: `sleep 100 & ${perl("setpriority(0, $ARGV[0], 19) or die")} $! && kill $!`,
    });
  });

  test("the host's System V objects are closed, and the run's own end with it", async ({ box }) => {
    const key = 1 + Math.floor(Math.random() * 2 ** 30);
    const { stdout: id } = await box.unconfined(perl(`print shmget(${key}, 8, 01600)`));
    onTestFinished(() => box.unconfined(perl(`shmctl(${id}, 0, 0)`)));
    await box.refuses({
      "by key": perl(`defined shmget(${key}, 0, 0) or die`),
      "by number": perl(`shmwrite(${id}, "x", 0, 1) or die`),
    });
    await box.allows({
      memory: perl(
        `shmwrite(shmget(${key}, 4321, 03600), "hi", 0, 2); shmread(shmget(${key}, 0, 0), $_, 0, 2); /hi/ or die`,
      ),
      semaphores: perl('$s = semget(0, 1, 0600); semop($s, pack("s3", 0, 1, 0)) && semctl($s, 0, 0, 0) or die $!'),
      messages: perl('$q = msgget(0, 0600); msgsnd($q, pack("qa*", 1, "hi"), 0); msgrcv($q, $_, 9, 0, 0); /hi/ or die'),
    });
    expect(fs.readFileSync("/proc/sysvipc/shm", "utf8")).not.toMatch(/ 4321 /);
  });

  test("calls that would get round the filter do not exist", async ({ box }) => {
    const isAbsent = (number: number, args = "0, 0") => perl(`syscall(${number}, ${args}) < 0 && $! == 38 or die $!`);
    await box.allows({
      io_uring: isAbsent(425),
      keyrings: isAbsent(call(250, 219)),
      "detached mounts": isAbsent(428, "-1, 0, 0"),
      "newer than the table": isAbsent(469, "-1, 0, 0, 0, 0"),
      x32: isAbsent(0x40000000 + 39),
    });
  });

  test("no process is left, however it detached", async ({ box }) => {
    const seconds = uniqueSeconds();
    const script = `sleep ${seconds} & (setsid sh -c 'trap "" TERM HUP; sleep ${seconds} & echo "$! $$" > pids; exec sleep ${seconds}' &)
      echo $! > first; until test -s pids; do sleep 0.01; done`;
    await box.unconfined(script, { stdio: "ignore" });
    expect(processesWith(seconds)).toHaveLength(3);
    await box.unconfined("kill -KILL $(cat first pids); rm pids");
    await soon(() => processesWith(seconds)).toEqual([]);
    expect((await box.confined(script, [], { stdio: "ignore" })).exitCode).toBe(0);
    expect(processesWith(seconds)).toEqual([]);
  });

  test("a child that the caller had before confine is left alone", async ({ box }) => {
    const script = "exec > >(cat; sleep 0.2; echo alive); exec confine -d . sh -c 'sleep 100 & echo ran'";
    expect((await box.unconfined(script)).stdout).toBe("ran\nalive");
  });

  test("killing confine ends the command, at whatever moment", async ({ box }) => {
    const seconds = uniqueSeconds();
    const begun = Date.now();
    const { run } = await started(box, `touch ready; exec sleep ${seconds}`);
    const startTime = Date.now() - begun;
    run.kill("SIGKILL");
    await run;
    for (const share of [0.5, 0.6, 0.7, 0.8, 0.9]) {
      const starting = box.confine(["sleep", seconds], { stdio: "ignore" });
      setTimeout(() => starting.kill("SIGKILL"), share * startTime);
      await starting;
    }
    // By the end of a whole run, a command that was on its way has started.
    await box.confine(["true"]);
    await soon(() => processesWith(seconds)).toEqual([]);
  });

  if (!tier.canHide) {
    test("what outlives a killed confine is still confined", async ({ box }) => {
      const listener = perl(
        `$f = pack("SCCL", 6, 0, 0, 0x7fff0000); $p = pack("Sx6P", 1, $f); print syscall(${call(317, 277)}, 1, 8, $p)`,
      );
      const { run } = await started(
        box,
        `(: > ready; until test -e go; do sleep 0.05; done; chmod 600 "$OUT/file"; cat "$OUT/file"; ${listener}) & wait`,
      );
      run.kill("SIGKILL");
      await new Promise((resolve) => run.once("exit", resolve));
      box.project.write({ go: "" });
      const { stdout, stderr } = await run;
      expect(stdout, stderr).toBe("-1");
      expect(fs.statSync(`${box.outside.path}/file`).mode & 0o777).toBe(0o644);
    });
  }

  test("confine ends as the command ends", async ({ box }) => {
    expect(await box.confined("exit 130")).toMatchObject({ exitCode: 130 });
    expect(await box.confined("kill -INT $$")).toMatchObject({ signal: "SIGINT" });
    expect(await box.confined("ulimit -c 0; kill -SEGV $$")).toMatchObject({ signal: "SIGSEGV" });
  });

  test("a command that is missing gives 127, and one that cannot be run 126", async ({ box }) => {
    await box.unconfined("touch plain; echo 'echo no interpreter' > bare; chmod +x bare");
    expect(await box.confine(["nonesuch"])).toMatchObject({
      exitCode: 127,
      stderr: "confine: nonesuch: command not found",
    });
    expect(await box.confine(["./plain"])).toMatchObject({
      exitCode: 126,
      stderr: "confine: ./plain: permission denied",
    });
    expect(await box.confine(["./bare"])).toMatchObject({ exitCode: 0, stdout: "no interpreter" });
  });

  test("the command starts with no signal blocked or ignored", async ({ box }) => {
    const { stdout } = await box.confine(["grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"]);
    expect(stdout).toBe("SigBlk:\t0000000000000000\nSigIgn:\t0000000000000000");
  });

  test("a signal reaches the command once, sent to confine or to its whole group", async ({ box }) => {
    const script = `$SIG{$_} = sub { open F, ">>heard"; print F "@_[0] "; close F; exit 5 if $_[0] eq "TERM" } for qw(INT HUP USR1 TERM);
      open F, ">heard"; open R, ">ready"; select undef, undef, undef, 0.05 while 1`;
    const { run } = await started(box, `exec ${perl(script)}`, { detached: true });
    let expected = "";
    for (const [whom, name] of [
      [1, "INT"],
      [-1, "INT"],
      [1, "USR1"],
      [-1, "HUP"],
      [1, "TERM"],
    ]) {
      process.kill(whom * run.pid, `SIG${name}`);
      expected += `${name} `;
      await soon(() => box.project.read("heard")).toBe(expected);
    }
    expect((await run).exitCode).toBe(5);
  });
});
