import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { freePort, greeting, serve } from "../fixtures/loopback.ts";

const ODD_WORDS = [
  "",
  "a b",
  "it's",
  '"$HOME" `id` $(id)',
  "one\ntwo\n",
  "back\\\\slash\\",
  "*",
  "~",
  "-n",
  "%s",
  "ё 日本",
  "A=b",
];
const PATIENTLY = { timeout: 60_000, interval: 300 };

const commandLines = (): string[] =>
  fs
    .readdirSync("/proc")
    .filter(Number)
    .map((pid) => {
      try {
        return fs.readFileSync(`/proc/${pid}/cmdline`, "utf8");
      } catch {
        return "";
      }
    });

export function commandContract(machine): void {
  const exec = (command, options = {}) => machine.driver.call("exec", [machine.name, command], options);

  machine.test("commands run as ubuntu in its home, or as root, or in a given folder", async () => {
    expect((await machine.sh('echo "$(id -un) $HOME $PWD"')).stdout).toBe("ubuntu /home/ubuntu /home/ubuntu");
    const asRoot = await machine.sh('echo "$(id -u) $HOME $PWD $A"', { asRoot: true, cwd: "/usr", env: { A: "/%s" } });
    expect(asRoot.stdout).toBe("0 /root /usr /%s");
    const lost = await exec({ command: ["echo", "ran"], cwd: "/no/such" }, { reject: false });
    expect(lost).toMatchObject({ exitCode: 125, stdout: "", stderr: expect.stringContaining("/no/such") });
  });

  machine.test("words and variables arrive unchanged", async () => {
    const env = Object.fromEntries(ODD_WORDS.map((word, at) => [`V${at}`, word]));
    const show = `import json, os, sys; print(json.dumps([sys.argv[1:], [os.environ[f"V{at}"] for at in range(${ODD_WORDS.length})]]))`;
    for (const asRoot of [false, true]) {
      const { stdout } = await exec({ command: ["python3", "-c", show, ...ODD_WORDS], env, asRoot });
      expect(JSON.parse(stdout)).toEqual([ODD_WORDS, ODD_WORDS]);
    }
  });

  machine.test("megabytes of piped input and output pass unchanged, apart from standard error", async () => {
    const input = Buffer.concat([Buffer.from("\n~.\n\x10\x11\x04\r\n"), randomBytes(4 * 2 ** 20)]);
    const result = await machine.sh("cat; echo aside >&2", {}, { input, encoding: "buffer", stripFinalNewline: false });
    expect(input.equals(result.stdout)).toBe(true);
    expect(Buffer.from(result.stderr).toString()).toBe("aside\n");
  });

  machine.test("the program ends as the command does, with nothing added", async () => {
    for (const [script, exitCode] of [
      ["exit 3", 3],
      ["exit 125", 125],
      ["exit 255", 255],
      ["kill -KILL $$", 137],
    ]) {
      expect(await machine.sh(script, {}, { reject: false })).toMatchObject({ exitCode, stderr: "" });
    }
    expect((await exec({ command: ["no-such-program"] }, { reject: false })).exitCode).toBe(127);
  });

  machine.test("a variable is on no command line and in no trace, and ending the caller ends the command", async () => {
    const secret = randomBytes(12).toString("hex");
    const script =
      'echo "$SECRET" > /tmp/seen; cat /proc/[0-9]*/cmdline > /tmp/lines || :; echo ready; exec sleep 86399';
    const call = [machine.name, { command: ["sh", "-c", script], env: { SECRET: secret } }];
    machine.world.write({ "call.json": JSON.stringify(call) });
    const caller = machine.driver.call("exec", join(machine.world.path, "call.json"), {
      reject: false,
      env: { TRACE: "1" },
    });
    await new Promise((ready) => caller.stdout.once("data", ready));
    if (process.platform === "linux") expect(commandLines().join()).not.toContain(secret);
    caller.kill("SIGTERM");
    expect(await caller).toMatchObject({ signal: "SIGTERM", stderr: expect.not.stringContaining(secret) });
    expect((await machine.sh("cat /tmp/seen")).stdout).toBe(secret);
    expect((await machine.sh("cat /tmp/lines")).stdout).not.toContain(secret);
    await vi.waitFor(() => machine.sh("! pgrep -fx 'sleep 86399'"), PATIENTLY);
  });

  machine.test("a command can have a terminal", async () => {
    const argv = machine.driver.argv("exec", [
      machine.name,
      { command: ["sh", "-c", "tty; echo $TERM"], hasTerminal: true },
    ]);
    const spawn = "import pty, sys; pty.spawn(sys.argv[1:])";
    const { stdout } = await machine.world.run("python3", "-c", spawn, ...argv, {
      env: { TERM: "vt100" },
      stdio: "pipe",
    });
    expect(stdout).toMatch(/^\/dev\/pts\/\d+\s+vt100\s*$/);
  });

  machine.test("ssh heeds none of the user's settings, forwards no agent, and knows the host key", async () => {
    const { world, name, driver } = machine;
    world.home.write({ ".ssh/config": "Host *\n  ProxyCommand false\n  ForwardAgent yes\n" });
    const argv = driver.argv("ssh", [name, [], ['echo "$(id -un) $(printenv SSH_AUTH_SOCK || echo alone)"']]);
    expect((await world.run("ssh-agent", ...argv)).stdout).toBe("ubuntu alone");

    const pinned = join(
      world.env.XDG_STATE_HOME ?? join(world.home.path, ".local/state"),
      "vmctl/machines",
      name,
      "known_hosts",
    );
    const right = fs.readFileSync(pinned);
    await world.run("ssh-keygen", "-qt", "ed25519", "-N", "", "-f", join(world.home.path, "other"));
    fs.writeFileSync(pinned, `vmctl ${world.home.read("other.pub")}`);
    const refused = await driver.call("ssh", [name, [], ["true"]], { reject: false });
    fs.writeFileSync(pinned, right);
    expect(refused).toMatchObject({ exitCode: 255, stderr: expect.stringContaining("Host key verification failed") });
  });

  machine.test("the host's loopback is closed, but for what ssh forwards", async () => {
    const service = await serve({ host: "127.0.0.1", port: 0 });
    // In a user-mode network, 10.0.2.2 stands for the host's loopback.
    const hosts = `127.0.0.1 $(grep -q 0202000A /proc/net/route && echo 10.0.2.2 || :)`;
    await machine.sh(`for host in ${hosts}; do timeout 5 bash -c "cat </dev/tcp/$host/${service.port}" || :; done`);
    expect(service.visitors).toBe(0);

    const port = await freePort();
    const rules = ["-N", "-R", `7001:127.0.0.1:${service.port}`, "-L", `127.0.0.1:${port}:127.0.0.1:7001`];
    const tunnel = machine.driver.call("ssh", [machine.name, rules], { reject: false });
    try {
      await vi.waitFor(async () => expect(await greeting(port)).toBe("hello\n"), PATIENTLY);
      expect((await machine.sh("cat </dev/tcp/127.0.0.1/7001")).stdout).toBe("hello");
    } finally {
      tunnel.kill();
      await tunnel;
    }
  });
}
