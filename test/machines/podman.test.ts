import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, vi } from "vitest";
import { lacksContainers, makeContainerWorld } from "../fixtures/container.ts";
import { driverContract } from "./contract.ts";
import { shareOf } from "./contract-shares.ts";
import { killAt } from "./kill.ts";

function open() {
  const world = makeContainerWorld();
  return { world, spec: { image: world.image } };
}

const podman = async ({ world }, ...args) => (await world.run("podman", ...args)).stdout;

function confinement(machine): void {
  machine.test("the user's commands have no capability and can gain none, by exec or by ssh", async () => {
    const script = "grep -E '^(Cap|NoNewPrivs)' /proc/self/status | cut -f2 | tr -d '0\\n'";
    expect((await machine.sh(script)).stdout).toBe("1");
    expect((await machine.driver.call("ssh", [machine.name, [], [script]])).stdout).toBe("1");
    await machine.sh("chown 5:5 /srv && chown 0:0 /srv && setpriv --reuid 5 true", { asRoot: true });
    const plant = "mount -o remount,bind,rw /run/vmctl/handed || :; touch /run/vmctl/handed/x || touch /run/vmctl/x";
    await expect(machine.sh(plant, { asRoot: true })).rejects.toThrow(/Read-only file system/);
  });

  machine.test("nothing is logged or relabelled, and a command takes one call of podman", async () => {
    const id = await podman(machine, "ps", "--quiet");
    const [{ HostConfig }] = JSON.parse(await podman(machine, "inspect", id));
    expect(HostConfig).toMatchObject({
      LogConfig: { Type: "none" },
      SecurityOpt: expect.arrayContaining(["label=disable"]),
    });
    const env = { TRACE: "1" };
    expect((await machine.driver.call("states", [[machine.name]], { env })).stderr).toBe("");
    expect((await machine.sh("true", {}, { env })).stderr.match(/^\$ /gm)).toHaveLength(1);
  });

  machine.test("the guest knows a terminal that only the host has a description of", async () => {
    const { world, driver, name } = machine;
    world.home.write({ ".terminfo/o/odd-term": fs.readFileSync("/lib/terminfo/x/xterm-256color") });
    const argv = driver.argv("exec", [name, { command: ["tput", "colors"], hasTerminal: true }]);
    const spawn = ["python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])"];
    expect((await world.run(...spawn, ...argv, { env: { TERM: "odd-term" }, stdio: "pipe" })).stdout.trim()).toBe(
      "256",
    );
  });
}

function mounts(machine): void {
  const act = (method: string, ...args) => machine.driver.do(method, machine.name, ...args);

  machine.test("a share that is in use stays, and one that the guest has lost comes back", async () => {
    await machine.sh("cd proj; setsid sleep 86397 </dev/null >/dev/null 2>&1 &");
    await expect(act("unmount", "/home/ubuntu/proj")).rejects.toThrow(/is using this folder/);
    expect((await machine.sh("kill $(pgrep -fx 'sleep 86397'); ls proj/node_modules")).stdout).toBe("guest.js");
    await machine.sh("umount -l /home/ubuntu/proj", { asRoot: true });
    await machine.driver.do("start", machine.spec);
    expect((await machine.sh("cat proj/README.md")).stdout).toBe("from the host");
  });

  machine.test("a link that the guest puts in place of a shared folder is not followed at the next start", async () => {
    const { home } = machine.world;
    home.write({ "proj/inner/file": "", "keys/id": "secret" });
    await act("mount", shareOf(home.at("proj/inner"), "/srv/inner"));
    await machine.sh(`mv proj/inner proj/moved; ln -s '${home.path}/keys' proj/inner`);
    expect(await machine.driver.do("start", machine.spec)).toEqual([
      expect.stringContaining("proj/inner is not mounted"),
    ]);
    expect((await machine.sh("ls /srv/inner")).stdout).toBe("file");
    await act("unmount", "/srv/inner");
    await expect(act("mount", shareOf(home.at("keys"), "/home/ubuntu/proj/inner"))).rejects.toThrow(/inner/);
    await expect(act("mount", shareOf(home, "/srv/home"))).rejects.toThrow(/own keys/);
    expect((await machine.driver.state(machine.name)).shares).toHaveLength(2);
  });

  machine.test("a running container is not narrowed by ending its programs, nor left open in silence", async () => {
    await expect(machine.driver.do("start", { ...machine.spec, net: ["none"] })).rejects.toThrow(/vmctl restart/);
    expect(await machine.status()).toBe("running");
  });
}

describe.skipIf(lacksContainers())("the podman driver", () => {
  const machine = driverContract({
    driver: "podman",
    open,
    timeout: 600_000,
    alsoWhileRunning: (running) => [confinement(running), mounts(running)],
  });

  machine.test("after a kill during create or start, the next call recovers", async () => {
    const { driver, spec, name } = machine;
    for (const moment of [/podman create/, /podman exec/]) {
      await killAt(driver, moment, "create", spec);
      expect(await machine.status()).toBe("unfinished");
    }
    await driver.do("create", spec);
    await machine.sh("echo kept > file");
    await driver.do("mount", name, shareOf(machine.world.home.at("docs"), "/srv/docs"));
    await driver.do("stop", name);
    for (const moment of [/podman commit/, /podman create/, /podman start/, /rbind/]) {
      await killAt(driver, moment, "start", { ...spec, net: ["none"] });
      expect(await machine.status()).toBe("stopped");
    }
    await driver.do("start", { ...spec, net: ["none"] });
    expect((await machine.sh("cat file /srv/docs/note; ls /sys/class/net")).stdout).toBe("kept\nchanged\nlo");
  });

  machine.test("the guest reaches the user's proxy on the host's loopback, also after the relay has died", async () => {
    const proxy = createServer((request, response) => response.end(`proxied ${request.url}`));
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    const env = { http_proxy: `http://127.0.0.1:${proxy.address().port}` };
    await machine.driver.call("start", [{ ...machine.spec, net: ["example.invalid"] }], { env });
    const relay = Number.parseInt(
      machine.world.home.read(join(".local/state/vmctl/machines", machine.name, "relay.pid")),
      10,
    );
    process.kill(relay, "SIGKILL");
    await vi.waitFor(() => expect(() => fs.readlinkSync(`/proc/${relay}/exe`)).toThrow(), 30_000);
    expect((await machine.sh("curl -fsS http://example.invalid/")).stdout).toBe("proxied http://example.invalid/");
  });

  machine.test("destroy leaves no container, and no image but the imported one", async () => {
    await machine.driver.do("destroy", machine.name);
    expect(await podman(machine, "ps", "--all", "--external", "--quiet")).toBe("");
    expect(await podman(machine, "images", "--all", "--format={{.Repository}}")).toBe("localhost/vmctl/image");
  });
});
