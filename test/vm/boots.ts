import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { connect } from "node:net";
import { expect, onTestFinished, vi } from "vitest";
import { shareOf } from "../machines/contract-shares.ts";
import { webServer } from "./network.ts";
import { pidOf, untilEnded } from "./waking.ts";

const SOON = { timeout: 300_000, interval: 5 };

function qemusOf(machine): string[] {
  return fs.readdirSync("/proc").filter((pid) => {
    try {
      const line = fs.readFileSync(`/proc/${pid}/cmdline`, "utf8");
      return Number(pid) && line.startsWith("qemu-system") && line.includes(machine.world.path);
    } catch {
      return false;
    }
  });
}

/** Kills a call of the driver as soon as `hasCome` is true. */
async function killAt(machine, method: string, hasCome: () => boolean): Promise<void> {
  const call = machine.driver.call(method, [machine.spec], { reject: false });
  await vi.waitUntil(hasCome, SOON);
  call.kill("SIGKILL");
  expect((await call).signal).toBe("SIGKILL");
}

/** These begin with no machine, and leave one running. */
export function recoveryTests(machine): void {
  const has = (file: string) => fs.existsSync(machine.world.machinePath(file));

  machine.test("create is killed at each stage, and the next one makes a sound machine", async () => {
    await machine.driver.do("removeImage", machine.spec.image);
    const images = machine.world.home.at(".local/state/vmctl/images").path;
    const isDownloading = () => fs.readdirSync(images, { recursive: true }).some((name) => name.endsWith(".part"));
    const stages = [
      () => has("machine.json"),
      isDownloading,
      ...["disk.qcow2", "qemu.pid", "keeper.sock"].map((file) => () => has(file)),
    ];
    for (const hasCome of stages) {
      await killAt(machine, "create", hasCome);
      expect(await machine.status()).toBe("unfinished");
    }
    // The user's cloud-init settings must find the proxy in place. The package is nowhere, which is no reason to fail.
    const upstream = await webServer("mine");
    const cloudInit = {
      write_files: [{ path: "/etc/apt/sources.list", content: "deb http://apt.example/ stable main\n" }],
      packages: ["no-such-package"],
      runcmd: ["curl -fsS http://runcmd.example/ > /etc/proof"],
    };
    const env = { http_proxy: `http://127.0.0.1:${upstream.port}` };
    const { stdout } = await machine.driver.call("create", [{ ...machine.spec, cloudInit }], { env });
    expect(stdout).toContain("cloud-init reports errors");
    expect(upstream.asked).toContain("http://apt.example/dists/stable/InRelease");
    expect((await machine.sh("cat /etc/proof")).stdout).toBe("mine");
    expect(qemusOf(machine)).toHaveLength(1);
  });

  machine.test("start is killed, and the next command finishes it", async () => {
    await machine.driver.do("mount", machine.name, shareOf(machine.world.home.at("docs"), "/srv/docs"));
    await machine.driver.do("stop", machine.name);
    expect(qemusOf(machine)).toEqual([]);
    await killAt(machine, "start", () => qemusOf(machine).length > 0);
    await killAt(machine, "start", () => has("keeper.sock"));
    expect(await machine.status()).toBe("stopped");
    expect((await machine.sh("cat /srv/docs/note")).stdout).toBe("changed");
    expect(await machine.status()).toBe("running");
    expect(qemusOf(machine)).toHaveLength(1);
  });

  machine.test("a boot that hardware virtualisation has left paused goes on emulated", async () => {
    await machine.driver.do("stop", machine.name);
    await killAt(machine, "start", () => has("keeper.sock"));
    // This stands in for a KVM that fails: the record is made to name it, and the guest is paused.
    const record = machine.world.machinePath("machine.json");
    fs.writeFileSync(record, fs.readFileSync(record, "utf8").replace('"tcg"', '"kvm"'));
    const monitor = connect(machine.world.machinePath("qmp.sock"));
    monitor.write('{"execute":"qmp_capabilities"}{"execute":"stop"}');
    for await (const answer of monitor) if (answer.includes("STOP")) break;
    expect(await machine.driver.do("start", machine.spec)).toEqual([expect.stringContaining("emulated")]);
    expect(qemusOf(machine)).toHaveLength(1);
  });

  machine.test("after a restart from within the guest, its shares come back by themselves", async () => {
    const bootId = "cat /proc/sys/kernel/random/boot_id";
    const before = (await machine.sh(bootId)).stdout;
    await machine.sh("reboot", { asRoot: true }, { reject: false });
    const isBack = async () => expect((await machine.sh(`${bootId}; cat /srv/docs/note`)).stdout).not.toContain(before);
    await vi.waitFor(isBack, { ...SOON, interval: 3000 });
  });
}

/** These begin with a running machine. */
export function hardwareTests(machine): void {
  const sizes = async () =>
    (await machine.sh("nproc; free -g --si | awk '/Mem/ {print $2}'; df -BG --output=size / | tail -1 | tr -dc 0-9"))
      .stdout;

  machine.test("when QEMU is killed its keeper ends, and no process that has their numbers is signalled", async () => {
    await machine.driver.do("save", machine.name, "small");
    const keeper = pidOf(machine, "keeper");
    process.kill(pidOf(machine, "qemu"), "SIGKILL");
    await untilEnded(keeper);
    expect(await machine.status()).toBe("stopped");

    const { asUser } = machine.world;
    const bystander = spawn(asUser[0], [...asUser.slice(1), "sleep", "600"]);
    onTestFinished(() => void bystander.kill());
    for (const kind of ["qemu", "keeper"])
      fs.writeFileSync(machine.world.machinePath(`${kind}.pid`), `${bystander.pid}\n`);
    await machine.driver.do("stop", machine.name);
    bystander.kill("SIGUSR2");
    expect(await once(bystander, "exit")).toEqual([null, "SIGUSR2"]);
  });

  machine.test("new sizes apply at the next start, a disk never shrinks, and a save keeps its own sizes", async () => {
    const larger = { ...machine.spec, cpu: 2, ram: 2.5 * 2 ** 30, disk: 8 * 2 ** 30 };
    await machine.driver.do("start", larger);
    expect(await sizes()).toBe("2\n2\n8");
    await machine.driver.do("stop", machine.name);
    await machine.driver.do("save", machine.name, "cold");

    expect(await machine.driver.do("restore", larger, "small")).toEqual([]);
    expect(await sizes()).toBe("1\n1\n5");
    expect((await machine.driver.state(machine.name)).resources).toEqual({ cpu: 1, ram: 2 ** 30, disk: 5 * 2 ** 30 });

    expect(await machine.driver.do("restore", machine.spec, "cold")).toEqual([
      expect.stringContaining("cannot shrink"),
    ]);
    expect(await sizes()).toBe("1\n1\n8");
  });

  machine.test("no block of a captured image holds the machine's keys", async () => {
    const { driver, name, world } = machine;
    await driver.do("stop", name);
    await driver.do("capture", name, "clean");
    const hostKey = fs.readFileSync(world.machinePath("host_key"), "utf8").split("\n")[3];
    const holdsKey = async (disks: string) =>
      (await world.home.sh(`cat .local/state/vmctl/${disks} | grep -caF -e '${hostKey}' || :`)).stdout !== "0";
    expect(await holdsKey("machines/*/disk.qcow2")).toBe(true);
    expect(await holdsKey("images/captured*/disk")).toBe(false);
  });
}
