import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, vi } from "vitest";
import { plistOf } from "../../packages/vmctl/src/forwarding/service/launchd.ts";
import { unitsOf } from "../../packages/vmctl/src/forwarding/service/systemd.ts";
import { tunnelOptions } from "../../packages/vmctl/src/forwarding/tunnel.ts";
import { isRoot, lacks, without } from "../fixtures/needs.ts";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { test } from "../fixtures/world.ts";

const AWKWARD = `a b"c'd%h $HOME \${USER} \\n;<&>é`;
const CONFIG =
  "vms:\n  box:\n    driver: podman\n    cpu: 1\n    ram: 1G\n    disk: 1G\n    port-forwarding:\n      - { type: socks5, vm-addr: 1080 }\n";
const jobs = [false, true].map((isDaily) => ({
  name: `job-${isDaily}`,
  argv: [`/${AWKWARD}/node`, "two\nlines", ";"],
  env: { PATH: AWKWARD },
  isDaily,
}));

test.skipIf(lacks("systemd-analyze"))("systemd finds no fault with the units", async ({ world }) => {
  const units = Object.assign({}, ...jobs.map(unitsOf));
  world.write(units);
  const paths = Object.keys(units).map((file) => join(world.path, file));
  const { all } = await world.run("systemd-analyze", "verify", "--recursive-errors=no", ...paths, { all: true });
  expect(all).not.toContain("job-");
});

test.skipIf(lacks("python3"))("a launchd agent holds its words as they are", async ({ world }) => {
  const toJson = "import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))";
  for (const job of jobs) {
    const plist = JSON.parse((await world.run("python3", "-c", toJson, { input: plistOf(job) })).stdout);
    expect(plist).toMatchObject({ ProgramArguments: job.argv, EnvironmentVariables: job.env });
    expect(["KeepAlive" in plist, "StartCalendarInterval" in plist]).toEqual([!job.isDaily, job.isDaily]);
  }
});

test.skipIf(lacks("ssh"))("ssh reads a socket's path as it is", async ({ world }) => {
  const options = tunnelOptions({ listensIn: "vm", vm: { host: "::1", port: 80 }, host: "/a b:c%h\\[d]" });
  const { stdout } = await world.run("ssh", "-G", "-F", "/dev/null", ...options, "nowhere.invalid");
  expect(stdout).toContain("remoteforward [::1]:80 /a b:c%h\\[d]\n");
});

// systemd wants a system that looks booted, and a control group. The test's programs get both in namespaces of their own.
const BOOTED = "mount -t tmpfs none /run; mkdir -p /run/systemd/system";
const AS_NOBODY = "setpriv --reuid 65534 --regid 65534 --clear-groups";
const MANAGER = `${BOOTED}
mount -t cgroup2 none "$0/groups"; group="$0/groups$(sed -n 's/^0:://p' /proc/self/cgroup)/\${0##*/}"
mkdir "$group"; chown -R 65534 "$group"
sh -ec 'echo $$ > "$0/cgroup.procs"; exec unshare --cgroup --mount sh -ec "mount -t cgroup2 none /sys/fs/cgroup; exec $1"' \
  "$group" "${AS_NOBODY} /lib/systemd/systemd --user --unit=paths.target" &
cat >/dev/null; kill $! || true; wait
find "$group" -depth -type d -exec rmdir {} +`;

const canManage = () =>
  isRoot && fs.existsSync("/lib/systemd/systemd") && spawnSync("unshare", ["--mount", "--cgroup", "true"]).status === 0;

describe.skipIf(without("root and systemd, for a manager of their own", canManage()))("under systemd", () => {
  test.for(["the manager's", "another"])(
    "the service is installed in %s config folder, restarted and removed",
    async (whose, { world }) => {
      const config = join(world.home.path, AWKWARD, "config.yaml");
      const env = { XDG_RUNTIME_DIR: join(world.path, "run") };
      world.home.write({ [`${AWKWARD}/config.yaml`]: CONFIG });
      for (const name of ["run", "groups"]) fs.mkdirSync(join(world.path, name), { mode: 0o700 });
      unprivileged(world);
      const user = { env: { ...env, XDG_STATE_HOME: join(world.home.path, AWKWARD) } };
      if (whose === "another") user.env.XDG_CONFIG_HOME = join(world.home.path, "other");
      const manager = world.run("unshare", "--mount", "sh", "-ec", MANAGER, world.path, {
        env,
        stdio: ["pipe", "pipe", "pipe"],
      });
      const run = async (...words) =>
        (await world.run("unshare", "--mount", "sh", "-ec", `${BOOTED}; exec ${AS_NOBODY} "$@"`, "sh", ...words, user))
          .stdout;
      const systemctl = (...args) => run("systemctl", "--user", "--no-legend", ...args);
      const vmctl = (...args) => run("vmctl", "--config", config, ...args);
      const status = async () => JSON.parse(await vmctl("service", "status", "--json"));
      const soon = (check) => vi.waitFor(check, { timeout: 60_000, interval: 200 });
      try {
        await soon(() => systemctl("show", "--property=Version"));
        await vmctl("service", "start");
        await vmctl("service", "install", "--prune");
        const first = await status();
        expect(first).toMatchObject({ prunes: true, tunnels: [{ vm: "box", state: "waiting" }] });
        const unit = first.unit.split("/").at(-1);
        expect(await systemctl("show", "--property=MainPID", "--value", unit)).toBe(`${first.pid}`);
        expect(await systemctl("is-enabled", unit)).toBe("enabled");
        expect(await systemctl("list-timers")).toContain("vmctl-prune");
        await systemctl("start", unit.replace("forward", "prune"));

        process.kill(first.pid, "SIGKILL");
        await soon(async () => expect((await status()).pid ?? first.pid).not.toBe(first.pid));
        await vmctl("service", "stop");
        expect((await status()).pid).toBeNull();
        await vmctl("service", "restart");
        expect(await systemctl("is-active", unit)).toBe("active");

        await vmctl("service", "uninstall");
        expect(await status()).toMatchObject({ unit: null, prunes: false, pid: null });
        expect((await world.sh("find home -name 'vmctl-*' -not -name '*.log' -not -name 'stamp-*'")).stdout).toBe("");
      } finally {
        await vmctl("service", "stop");
        manager.stdin.end();
        await manager;
      }
    },
  );
});
