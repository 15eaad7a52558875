import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { lacksStandIn, makeMultipassWorld } from "../fixtures/multipass.ts";
import { makeWorld } from "../fixtures/world.ts";
import { driverContract } from "./contract.ts";
import { shareOf } from "./contract-shares.ts";
import { killAt } from "./kill.ts";
import { driverIn } from "./remote.ts";

const refuses = ["net", "running save", "images"];
const GIB = 2 ** 30;
const specOf = (name: string, more = {}) => ({
  name,
  cpu: 1,
  ram: GIB,
  disk: 5 * GIB,
  cloudInit: {},
  net: "open",
  ...more,
});

if (spawnSync("multipass", ["list"]).status === 0) {
  describe("the multipass driver, on the real Multipass", () => {
    function open() {
      const world = makeWorld();
      world.env.PATH += `:${process.env.PATH}`;
      return { world, spec: { name: `paddock-test-${process.pid}` } };
    }
    driverContract({ driver: "multipass", open, refuses, timeout: 1_800_000 });
  });
}

describe.skipIf(lacksStandIn())("the multipass driver, on a stand-in", () => {
  let world: ReturnType<typeof makeMultipassWorld>;
  let driver: ReturnType<typeof driverIn>;
  const multipass = async (...args) => (await world.run("multipass", ...args)).stdout;
  beforeAll(() => {
    world = makeMultipassWorld();
    driver = driverIn(world, "multipass");
  }, 900_000);
  afterAll(() => world?.remove());

  describe("the contract", () => {
    driverContract({ driver: "multipass", open: () => ({ world: { ...world, remove() {} } }), refuses });
  });

  test("a VM that vmctl did not make is left alone until it is adopted, with its files and its mounts", async () => {
    await multipass("launch", "--name=agent", "--cpus=2", "--memory=1536M");
    await multipass("exec", "agent", "--", "sh", "-c", "echo old > work");
    world.home.write({ "old/file": "host\n" });
    const old = world.home.at("old");
    for (const target of ["/home/ubuntu/old", "/srv/other"]) await multipass("mount", old.path, `agent:${target}`);
    await multipass("stop", "agent");
    const spec = specOf("agent", { cpu: 2, ram: 1.5 * GIB });
    expect(await driver.state("agent")).toMatchObject({ status: "stopped", isOurs: false });
    const calls = [
      ["create", spec],
      ["start", spec],
      ["stop", "agent"],
      ["destroy", "agent"],
      ["save", "agent", "a"],
    ];
    for (const call of calls) await expect(driver.do(...call)).rejects.toThrow(/did not make|made no machine/);
    expect(world.instance("agent").state).toBe("Stopped");

    expect(await driver.do("adopt", spec)).toEqual([
      expect.stringContaining("/home/ubuntu/old"),
      expect.stringContaining("/srv/other"),
    ]);
    expect(await driver.state("agent")).toMatchObject({
      status: "running",
      isOurs: true,
      resources: { cpu: 2, ram: 1.5 * GIB },
    });
    await driver.do("mount", "agent", shareOf(old, "/home/ubuntu/old", { isReadOnly: true }));
    expect(Object.keys(world.instance("agent").mounts)).toEqual(["/srv/other"]);
    expect((await driver.sh("agent", "cat work old/file")).stdout).toBe("old\nhost");
  });

  test("shares come back when Multipass starts the VM by itself, at another address", async () => {
    await driver.do("stop", "agent");
    await multipass("start", "agent");
    expect((await driver.sh("agent", "cat old/file")).stdout).toBe("host");
  });

  test("a lost connection is not taken for the command's status, and the command is ended", async () => {
    const lost = await driver.sh(
      "agent",
      "kill -KILL $(ps -o ppid= -p $PPID); exec sleep 86396",
      {},
      { reject: false },
    );
    expect(lost).toMatchObject({ exitCode: 125, stderr: expect.stringContaining("connection to the machine failed") });
    expect((await driver.sh("agent", "pgrep -fx 'sleep 86396' || cat old/file")).stdout).toBe("host");
  });

  test("a change of size waits for a stop, and a smaller disk is reported", async () => {
    const spec = specOf("agent", { cpu: 4, ram: 2 * GIB, disk: 4 * GIB });
    expect(await driver.do("start", spec)).toEqual([
      expect.stringMatching(/cannot shrink/),
      expect.stringMatching(/wait for/),
    ]);
    await driver.do("stop", "agent");
    await driver.do("start", spec);
    expect(world.instance("agent").sizes).toEqual({ cpus: 4, memory: 2 * GIB, disk: 5 * GIB });
  });

  test("a VM that the user has made in place of vmctl's is not destroyed", async () => {
    await multipass("delete", "--purge", "agent");
    await multipass("launch", "--name=agent");
    await multipass("stop", "agent");
    await expect(driver.do("destroy", "agent")).rejects.toThrow(/did not make/);
    expect(await driver.state("agent")).toMatchObject({ status: "stopped", isOurs: false });
  });

  test("a killed create is started afresh, with the user's cloud-init and a proxy on the host's loopback", async () => {
    const proxy = createServer((request, response) => response.end(`proxied ${request.url}`));
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    const spec = specOf("fresh", {
      image: "ubuntu:24.04",
      cloudInit: { bootcmd: ["echo a > /a"], runcmd: ["echo b >> /b"] },
    });
    await killAt(driver, /multipass exec/, "create", spec);
    expect((await driver.state("fresh")).status).toBe("unfinished");
    await driver.call("create", [spec], { env: { http_proxy: `http://127.0.0.1:${proxy.address().port}` } });
    const { stdout } = await driver.sh("fresh", "cat /a /b; curl -fsS http://example.invalid/");
    expect(stdout).toBe("a\nb\nproxied http://example.invalid/");
    expect(world.instance("fresh").image).toBe("24.04");
  });

  test("destroy leaves what the user has deleted and could still recover", async () => {
    await multipass("delete", "agent");
    await driver.do("destroy", "fresh");
    expect(JSON.parse(await multipass("list", "--format=json")).list).toMatchObject([
      { name: "agent", state: "Deleted" },
    ]);
  });

  test.each([
    [specOf("primary"), /whole home folder/],
    [specOf("my_vm"), /does not take this name/],
    [specOf("narrow", { net: ["npm"] }), /cannot narrow/],
    [specOf("local", { image: "/var/tmp/disk.img" }), /as a snap/],
  ])("what Multipass cannot hold is refused by name: $name", async (spec, limit) => {
    await expect(driver.do("create", spec)).rejects.toThrow(limit);
    expect(await multipass("list", "--format=json")).not.toContain(spec.name);
  });
});
