// macOS is played by scripts here. Its sandbox-exec enforces nothing, so these tests show what confine does around it.
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, vi } from "vitest";
import { ATTEMPTS, NARROWED_ATTEMPTS } from "../../packages/sandbox/src/seatbelt/attempts.ts";
import { runUnderSeatbelt } from "../../packages/sandbox/src/seatbelt/run.ts";
import { seatbeltTier } from "../../packages/sandbox/src/seatbelt/tier.ts";
import { test as base } from "../fixtures/world.ts";

const SCRIPTS = {
  sandboxExec: `cp "$2" "$LOG/profile"; shift 2; : > "$LOG/parameters"
    while [ "$1" = -D ]; do echo "$2" >> "$LOG/parameters"; shift 2; done; shift
    export BADGE=$(sed -n 's/^P0=//p' "$LOG/parameters"); exec "$@"`,
  security: '{ echo "$*"; cat; } >> "$LOG/security.log"; echo token; exit 44',
  netstat: 'echo "Active LOCAL (UNIX) domain sockets"; sed "s/^/f1 stream 0 0 e2 0 0 0 /" "$LOG/sockets"',
};

function variablesOf(pid: number): string[] {
  try {
    return fs.readFileSync(`/proc/${pid}/environ`, "utf8").split("\0");
  } catch {
    return [];
  }
}

const test = base.extend({
  async mac({ world }, use) {
    const folder = world.at("mac");
    const standIn = (name: string, script: string) => {
      folder.write({ [name]: `#!/bin/sh\nLOG='${folder.path}'\n${script}\n`, sockets: "" });
      fs.chmodSync(join(folder.path, name), 0o755);
      return [name, join(folder.path, name)];
    };
    vi.stubEnv("HOME", world.home.path);
    for (const name of ["XDG_STATE_HOME", "CLAUDE_CONFIG_DIR"]) vi.stubEnv(name, undefined);
    await use({
      ...Object.fromEntries(Object.entries(SCRIPTS).map(([name, script]) => standIn(name, script))),
      pids: () => fs.readdirSync("/proc").map(Number).filter(Number.isInteger),
      mayLookUp: (pid, service) => variablesOf(pid).includes(`BADGE=${service}`),
      folder,
      standIn,
    });
    vi.unstubAllEnvs();
  },
});

const policyFor = (project, script: string, ...rules) => ({
  rules: [{ path: project.path, access: "write", reason: "" }, ...rules],
  links: [],
  env: { PATH: "/usr/bin:/bin" },
  cwd: project.path,
  command: ["sh", "-c", script],
});

function selfCheck() {
  test("a Seatbelt that enforces nothing is refused each time, and the command never runs", async ({
    mac,
    project,
  }) => {
    const required = ATTEMPTS.filter(({ isAllowed, isOptional }) => !isAllowed && !isOptional);
    const lines = required.map(({ promise, claim }) => `failed: promise ${promise}: ${claim}`);
    for (const _time of [1, 2]) {
      const failure = await seatbeltTier(mac)
        .run(policyFor(project, "touch ran"))
        .catch((error) => error);
      expect(failure.problem).toBe("Seatbelt does not keep the promises");
      expect(failure.nextStep.split("\n").slice(0, -1).sort()).toEqual(lines.sort());
    }
    expect(project.has("ran")).toBe(false);
  });

  test("the check notices processes that cannot be found", async ({ mac, project }) => {
    const run = seatbeltTier({ ...mac, mayLookUp: () => true }).run(policyFor(project, "true"));
    await expect(run).rejects.toMatchObject({ nextStep: expect.stringContaining("promise 4: no process is left") });
  });

  test("a pass is remembered until the system changes", async ({ mac, project }) => {
    const allowed = ATTEMPTS.flatMap(({ isAllowed }, at) => (isAllowed ? at : [])).join(" ");
    const pretence = `if [ -e worked ]; then printf '%s\\n' ${allowed} > worked; printf . >&3; echo >> "$LOG/checks"; exit; fi`;
    const checksAfterRun = async () => {
      expect(await seatbeltTier(mac).run(policyFor(project, "exit 3"))).toEqual({ code: 3 });
      return mac.folder.read("checks").length;
    };
    mac.standIn("sandboxExec", `${pretence}\n${SCRIPTS.sandboxExec}`);
    expect([await checksAfterRun(), await checksAfterRun()]).toEqual([1, 1]);
    fs.appendFileSync(mac.sandboxExec, "# updated\n");
    expect(await checksAfterRun()).toBe(2);
  });

  test("a narrowed network has a check of its own", async ({ mac, project }) => {
    const allowed = ATTEMPTS.flatMap(({ isAllowed }, at) => (isAllowed ? at : [])).join(" ");
    const pretence = `if [ -e worked ] && grep -q 'remote ip' "$2"; then printf '%s\\n' ${allowed} > worked; printf . >&3; exit; fi`;
    mac.standIn("sandboxExec", `${pretence}\n${SCRIPTS.sandboxExec}`);
    const policy = policyFor(project, "true");
    expect(await seatbeltTier(mac).run(policy)).toEqual({ code: 0 });
    const failure = await seatbeltTier(mac)
      .run({ ...policy, hostPorts: [] })
      .catch((error) => error);
    const lines = NARROWED_ATTEMPTS.flatMap(({ claim, isAllowed }) => (isAllowed ? [] : `failed: promise 5: ${claim}`));
    expect(failure.nextStep.split("\n").slice(0, -1).sort()).toEqual(lines.sort());
  });

  test("a profile that does not compile is refused", async ({ mac, project }) => {
    mac.standIn("sandboxExec", "exit 65");
    await expect(seatbeltTier(mac).run(policyFor(project, "true"))).rejects.toThrow("ended with status 65");
  });

  test("a host without sandbox-exec is refused", ({ mac }) => {
    fs.rmSync(mac.sandboxExec);
    expect(() => seatbeltTier(mac)).toThrow("is missing");
  });
}

function runs() {
  test("a run ends as its command does", async ({ mac, project }) => {
    const endingOf = (script: string) => runUnderSeatbelt(mac, policyFor(project, script));
    expect(await endingOf("exit 65")).toEqual({ code: 65 });
    expect(await endingOf("kill -TERM $$")).toEqual({ signal: 15 });
    expect(await endingOf("exec 2>/dev/null; echo >&3 || exit 9")).toEqual({ code: 9 });
  });

  test("its processes and temporary files end with it, and other processes do not", async ({ mac, project }) => {
    const other = project.run("sleep", "100", { reject: false, env: { BADGE: "another run's" } });
    // The stand-in knows a process by its variables, which cannot be read in the middle of an exec.
    const script = `setsid sleep 100 & echo $! > pid; mktemp | tr -d "\\n" > file
      until grep -qx sleep /proc/$!/comm && grep -q BADGE /proc/$!/environ; do sleep 0.01; done`;
    await runUnderSeatbelt(mac, policyFor(project, script));
    expect(variablesOf(Number(project.read("pid")))).not.toContain("PATH=/usr/bin:/bin");
    expect([project.read("file"), fs.existsSync(project.read("file"))]).toEqual([
      expect.stringMatching(/^\/tmp/),
      false,
    ]);
    expect(variablesOf(other.pid)).toContain("BADGE=another run's");
    other.kill();
  });

  test("a socket of the host in a writable folder is closed by name", async ({ mac, project, world }) => {
    const inside = join(project.path, "src/a b.sock");
    const server = createServer().listen(inside);
    await once(server, "listening");
    mac.folder.write({ sockets: `${inside}\n${world.path}/elsewhere\n\n` });
    await runUnderSeatbelt(mac, policyFor(project, "true")).finally(() => server.close());
    const [, name] = mac.folder.read("parameters").match(/^(P\d+)=.*a b\.sock$/m);
    expect(mac.folder.read("profile")).toMatch(
      new RegExp(`network-outbound .*require-not \\(literal \\(param "${name}"`),
    );
    expect(mac.folder.read("parameters")).not.toContain("elsewhere");
  });

  test("with Claude's config granted, `security` reaches its items and no others", async ({ mac, project, world }) => {
    const script = `exec > out 2>&1
      security find-generic-password -a me -w -s "Claude Code-credentials"; echo $?
      echo 'add-generic-password -U -a "me" -s "Claude Code-credentials" -X "7b7d"' | security -i > /dev/null
      security find-generic-password -w -s gh:github.com; echo $?`;
    const config = { path: join(world.home.path, ".claude"), access: "write", reason: "" };
    await runUnderSeatbelt(mac, policyFor(project, script, config));
    expect(project.read("out")).toBe("token\n44\nsecurity: confine keeps the Keychain closed\n1\n");
    expect(mac.folder.read("security.log").split("\n")).toEqual([
      "find-generic-password -a me -w -s Claude Code-credentials",
      "-i",
      'add-generic-password -U -a me -s "Claude Code-credentials" -X 7b7d',
      "",
    ]);
    expect(await runUnderSeatbelt(mac, policyFor(project, 'test "$(ls "$TMPDIR/.." | grep -c bin)" = 0'))).toEqual({
      code: 0,
    });
  });
}

// The stand-ins find a run's processes through /proc.
if (process.platform === "linux") {
  describe("the self-check", selfCheck);
  describe("a run", runs);
}
