import * as fs from "node:fs";
import { expect, vi } from "vitest";
import { serve } from "../fixtures/loopback.ts";

const PATIENTLY = { timeout: 120_000, interval: 500 };

export const pidOf = (machine, kind: "qemu" | "keeper"): number =>
  Number(fs.readFileSync(machine.world.machinePath(`${kind}.pid`), "utf8"));

/** One that nobody has waited for has no files either. */
export const untilEnded = (pid: number) => vi.waitUntil(() => !fs.existsSync(`/proc/${pid}/fd/3`), PATIENTLY);

/** These expect the contract's ~/proj. */
export function wakingTests(machine): void {
  const project = () => machine.world.home.at("proj");

  async function expectRightTime(): Promise<void> {
    const before = Date.now();
    const time = Number((await machine.sh("date +%s%3N")).stdout);
    expect(time).toBeGreaterThan(before - 3000);
    expect(time).toBeLessThan(Date.now() + 3000);
  }

  /** The process that was started first answers from its working folder, into the file that it has had open. */
  async function expectWorkerToAnswer(word: string): Promise<void> {
    project().write({ "deep/er/question": `${word}\n` });
    await machine.sh("echo > /tmp/nudge");
    await vi.waitFor(() => expect(project().read("deep/er/answers")).toContain(word), PATIENTLY);
  }

  machine.test("a process keeps its folder and its open file in a share when the keeper is killed", async () => {
    project().write({ "deep/er/question": "" });
    const worker = "while read -r < /tmp/nudge; do cat question; done";
    await machine.sh(`mkfifo /tmp/nudge; cd proj/deep/er; setsid bash -c '${worker}' </dev/null >>answers 2>&1 &`);
    await expectWorkerToAnswer("first");
    const killed = pidOf(machine, "keeper");
    process.kill(killed, "SIGKILL");
    await untilEnded(killed);
    await expectWorkerToAnswer("revived");
    expect(pidOf(machine, "keeper")).not.toBe(killed);
  });

  machine.test("a clock that is an hour behind, as after the host's sleep, is set with no command", async () => {
    await machine.sh("date -s '1 hour ago'", { asRoot: true });
    await vi.waitFor(expectRightTime, PATIENTLY);
  });

  machine.test(
    "a restored machine has its processes, its shares and the time, and its tunnels can come back",
    async () => {
      const { driver, name, spec } = machine;
      const service = await serve({ host: "127.0.0.1", port: 0 });
      const rules = ["-o", "ExitOnForwardFailure=yes", "-N", "-R", `7002:127.0.0.1:${service.port}`];
      async function withTunnel(use): Promise<void> {
        const tunnel = driver.call("ssh", [name, rules], { reject: false });
        const greeting = async () => (await machine.sh("timeout 30 cat </dev/tcp/127.0.0.1/7002")).stdout;
        await vi.waitFor(async () => expect(await greeting()).toBe("hello"), PATIENTLY);
        await use();
        tunnel.kill();
        await tunnel;
      }
      await withTunnel(() => driver.do("save", name, "good"));
      await machine.sh("touch unsaved");
      expect(await driver.do("restore", spec, "good")).toEqual([]);
      await expectRightTime();
      await machine.sh("test ! -e unsaved");
      await expectWorkerToAnswer("restored");
      await withTunnel(() => machine.sh("pkill -f '^bash -c while read'"));
    },
  );
}
