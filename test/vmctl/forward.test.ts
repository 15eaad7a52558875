import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { lacksContainers, makeContainerWorld } from "../fixtures/container.ts";
import { freePort, greeting, serve } from "../fixtures/loopback.ts";
import { driverIn } from "../machines/remote.ts";

const LOOPBACK = { host: "127.0.0.1", port: 0 };

const GREETER = `import socket
server = socket.create_server(("127.0.0.1", 7000))
print("listening", flush=True)
while True:
    client = server.accept()[0]
    client.sendall(b"from the guest")
    client.close()`;

const READER = 'import socket, sys; print(socket.create_connection(("127.0.0.1", sys.argv[1])).recv(99).decode())';

describe.skipIf(lacksContainers())("port forwarding", { timeout: 300_000 }, () => {
  const world = {};
  const vmctl = (...args) => world.home.run("vmctl", ...args);
  const inGuest = (script) => driverIn(world, "podman").sh("box", script, {}, { reject: false });
  const python = (script, ...args) => inGuest(`python3 -c '${script}' ${args.join(" ")}`);
  const heardInGuest = async (port) => (await python(READER, port)).stdout.trim();
  const status = async () => JSON.parse((await vmctl("service", "status", "--json")).stdout);
  const soon = (check) => vi.waitFor(check, { timeout: 90_000, interval: 200 });
  const statesBecome = (...states) =>
    soon(async () => expect((await status()).tunnels.map(({ state }) => state)).toEqual(states));
  const writeConfig = (text: string) => world.home.write({ ".config/vmctl/config.yaml": text });
  const remote = (host, vm) => ({ type: "remote", "host-addr": host, "vm-addr": vm });
  const local = (host, vm) => ({ type: "local", "host-addr": host, "vm-addr": vm });

  function configure(rules, net: unknown = "none") {
    const box = { driver: "podman", image: world.image, cpu: 1, ram: "1G", disk: "1G", net, "port-forwarding": rules };
    writeConfig(JSON.stringify({ global: { portforward_config_check_interval_sec: 1 }, vms: { box } }));
  }

  beforeAll(async () => {
    Object.assign(world, makeContainerWorld());
    configure([]);
    await vmctl("create", "box");
  }, 900_000);

  afterAll(async () => {
    await vmctl("service", "stop");
    await vmctl("destroy", "-y", "box", { reject: false });
    world.remove();
  });

  function inForeground() {
    const forwarder = vmctl("forward", { reject: false });
    onTestFinished(async () => {
      forwarder.kill();
      await forwarder;
    });
    return { forwarder };
  }

  test("opens each kind of rule though another cannot open, and frees the ports when it is killed", async () => {
    const [server, taken, port] = [await serve(LOOPBACK), await serve(LOOPBACK), await freePort()];
    configure([local(taken.port, 7000), remote(server.port, 80), local(port, 7000), remote(server.port, 7001)]);
    await inGuest(`head -1 <(setsid python3 -c '${GREETER}' 2>&1 </dev/null)`);
    const { forwarder } = inForeground();
    await statesBecome("failed", "failed", "open", "open");
    expect([await greeting(port), await heardInGuest(7001)]).toEqual(["from the guest", "hello"]);
    const { stdout } = await vmctl("service", "status");
    expect(stdout).toContain(`the host cannot listen at 127.0.0.1:${taken.port}: Address already in use`);
    expect(stdout).toContain("the VM cannot listen at 80");
    expect((await vmctl("forward", { reject: false })).stderr).toContain(`process ${forwarder.pid} forwards its ports`);
    expect((await vmctl("doctor", { reject: false, all: true })).all).toContain("Address already in use");

    forwarder.kill("SIGKILL");
    await soon(async () => expect([await greeting(port), await heardInGuest(7001)]).toEqual(["", ""]));
    expect(await status()).toMatchObject({ pid: null, tunnels: [] });
  });

  test("follows the config without disturbing other rules, and keeps them while it is broken", async () => {
    const [server, port] = [await serve(LOOPBACK), await freePort()];
    configure([local(port, 7000), remote(server.port, 7002)]);
    const { forwarder } = inForeground();
    await statesBecome("open", "open");
    writeConfig("vms: [");
    await soon(async () => expect((await status()).configProblem).toContain("config.yaml"));
    expect(await heardInGuest(7002)).toBe("hello");

    configure([local(port, 7000), remote(server.port, 7003)]);
    await soon(async () => expect([await heardInGuest(7002), await heardInGuest(7003)]).toEqual(["", "hello"]));
    forwarder.kill("SIGINT");
    const { exitCode, stderr } = await forwarder;
    expect([exitCode, stderr.split("vm 127.0.0.1:7000:").length - 1]).toEqual([0, 1]);
  });

  test("with no service manager runs from `up` to `down`, and follows the VM's restarts", async () => {
    const [listed, other] = [await serve(LOOPBACK), await serve(LOOPBACK)];
    configure([remote(other.port, 7004), { type: "socks5", "vm-addr": 7005 }], [`127.0.0.1:${listed.port}`]);
    expect((await vmctl("service", "install", { reject: false })).stderr).toContain("no service manager runs");
    await vmctl("stop", "box");
    await vmctl("up", "--no-prepare");
    const { pid, tunnels } = await status();
    expect(tunnels.map(({ state }) => state)).toEqual(["open", "open"]);

    const bySocks = ({ port }) =>
      inGuest(`curl -s --http0.9 --noproxy '' -x socks5h://127.0.0.1:7005 127.0.0.1:${port}`);
    expect((await bySocks(listed)).stdout).toBe("hello");
    await bySocks(other);
    expect(other.visitors).toBe(0);

    await vmctl("stop", "box");
    await statesBecome("waiting", "waiting");
    expect((await vmctl("start", "box")).stderr).not.toContain("failed");
    await statesBecome("open", "open");
    expect([await heardInGuest(7004), (await status()).pid]).toEqual(["hello", pid]);
    await vmctl("down", "--force");
    expect((await status()).pid).toBeNull();
  });
});
