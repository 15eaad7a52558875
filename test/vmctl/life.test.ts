import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { lacksContainers, makeContainerWorld } from "../fixtures/container.ts";
import { CONFIG } from "./configs.ts";

// One container goes through its whole life, so these tests build on each other.
describe.skipIf(lacksContainers())("a machine's life", { timeout: 300_000 }, () => {
  let world: ReturnType<typeof makeContainerWorld>;
  beforeAll(() => {
    world = makeContainerWorld();
    world.home.write({ "proj/file": "mine\n", "docs/page": "text\n" });
  }, 900_000);
  afterAll(() => world?.remove(), 120_000);

  const vmctl = (...args) => world.home.run("vmctl", ...args);
  const inGuest = (script: string) => vmctl("exec", "box", "--", "sh", "-ec", script);
  const status = async () => JSON.parse((await vmctl("status", "--json", "box")).stdout).vms[0];
  const mountStates = async () => (await status()).mounts.map(({ state }) => state);
  function configure(mounts: object[], vm = {}, rest = {}) {
    const box = { driver: "podman", image: world.image, cpu: 1, ram: "1G", ...vm };
    world.home.write({ [CONFIG]: JSON.stringify({ vms: { box }, mounts, ...rest }, null, 2) });
    fs.chmodSync(join(world.home.path, CONFIG), 0o600);
  }
  const proj = { source: "~/proj" };
  const docs = { source: "~/docs" };

  test("up makes it, and then has nothing to do or to say", async () => {
    configure([proj, docs, { source: "~/maybe", optional: true }, { source: "~/made", create: true }]);
    await expect(vmctl("start")).rejects.toThrow("make it with `vmctl create box`");
    await expect(inGuest("true")).rejects.toThrow("make it with `vmctl create box`");
    expect((await vmctl("up", "--no-create-vms")).stderr).toContain("box is not running");
    expect((await status()).state).toBe("absent");
    expect((await vmctl("up", "--mount")).stderr).toContain("creating box");
    expect(await mountStates()).toEqual(["mounted", "mounted", "unmounted", "mounted"]);
    expect((await inGuest("cat proj/file; echo new > made/new")).stdout).toBe("mine");
    expect(world.home.read("made/new")).toBe("new\n");
    expect(await vmctl("up")).toMatchObject({ stdout: "", stderr: "" });
  });

  test("a mount that has become read-only is so before the next command", async () => {
    await inGuest("touch made/before");
    configure([proj, docs, { source: "~/made", read_only: true }]);
    await expect(inGuest("touch made/after")).rejects.toThrow("Read-only file system");
  });

  test("status shows the last snapshot, and what differs from the config", async () => {
    await world.home.run("snapshot", "proj");
    await inGuest("touch docs/before");
    configure([proj, { ...docs, read_only: true }]);
    const { stdout } = await vmctl("status");
    expect(stdout).toContain("box (podman): running");
    expect(stdout).toMatch(/proj -> \/home\/ubuntu\/proj: mounted; last snapshot \d+[sm] ago/);
    expect(await mountStates()).toEqual(["mounted", "changed", "unlisted"]);
  });

  test("the next start follows the config: no mount stays as it was", async () => {
    await vmctl("stop");
    expect((await status()).state).toBe("stopped");
    const { stderr } = await vmctl("start");
    expect(stderr).toContain("made, which is not in the config");
    await expect(inGuest("cat docs/page; touch docs/after")).rejects.toThrow("Read-only file system");
    await expect(inGuest("cat made/new")).rejects.toThrow("No such file");
  });

  test("a running machine is not used once its config has a narrower network", async () => {
    configure([proj, { ...docs, read_only: true }], { net: "none" });
    await expect(inGuest("true")).rejects.toThrow("vmctl restart box");
    await expect(vmctl("doctor")).rejects.toThrow("box: its net has changed");
    configure([proj, { ...docs, read_only: true }]);
    await inGuest("true");
  });

  test("doctor repairs a mount in which the guest sees nothing, once it may", async () => {
    await vmctl("doctor");
    // The guest keeps the folder that was there when it was mounted.
    await world.home.sh("mv docs old; mkdir docs; mv old/* docs");
    expect((await inGuest("ls docs")).stdout).toBe("");
    await expect(vmctl("doctor")).rejects.toThrow("the guest sees nothing in /home/ubuntu/docs");
    expect((await vmctl("doctor", "-y")).stderr).toContain("vmctl: repaired: ");
    expect((await inGuest("cat docs/page")).stdout).toBe("text");
  });

  test("mount, umount, addmount and removemount act on the running machine", async () => {
    await world.home.at("proj").run("vmctl", "umount");
    await expect(inGuest("cat proj/file")).rejects.toThrow("No such file");
    await expect(vmctl("mount")).rejects.toThrow("name its folder");
    await vmctl("mount", "proj");
    await vmctl("addmount", "-y", "--mount", "made");
    await inGuest("cat proj/file made/new");

    const before = world.home.read(CONFIG);
    world.write({ "broken/podman": "#!/bin/sh\necho out of order >&2; exit 125\n" });
    fs.chmodSync(join(world.path, "broken/podman"), 0o755);
    const env = { PATH: `${world.path}/broken:${world.env.PATH}` };
    await expect(vmctl("removemount", "-y", "made", { env })).rejects.toThrow("out of order");
    expect(world.home.read(CONFIG)).toBe(before);
    await vmctl("removemount", "-y", "made");
    await expect(inGuest("cat made/new")).rejects.toThrow("No such file");
  });

  describe("code that is planted after a command has ended", () => {
    const hook = "proj/.git/hooks/pre-commit";
    /** Leaves a process that plants at each line that the host sends it, or all the time. */
    const leave = (wait: string) =>
      inGuest(
        `setsid sh -c 'while :; do ${wait}; echo theirs > proj/new; mv proj/new ${hook}; echo >> proj/log; done' <&- >&- 2>&- & echo $! > pid`,
      );
    async function plantLate(): Promise<void> {
      await world.home.sh("rm -f proj/log; echo > proj/nudge; until [ -s proj/log ]; do sleep 0.05; done");
      expect(world.home.has(hook)).toBe(true);
    }
    beforeAll(() => world.home.sh("git init -q proj; mkfifo proj/nudge"));

    test("is set aside by the next command, and by status, up, stop and umount", async () => {
      await leave("read -r _ < proj/nudge");
      for (const words of ["exec true", "status", "up", "stop"]) {
        await plantLate();
        expect((await vmctl(...words.split(" "))).stderr, words).toContain("set aside");
        expect(world.home.has(hook), words).toBe(false);
      }
      await vmctl("start");
      await inGuest(
        `setsid sh -c 'read -r _ < proj/nudge; echo theirs > ${hook}; exec echo > proj/log' <&- >&- 2>&- &`,
      );
      await plantLate();
      expect((await vmctl("umount", "proj")).stderr).toContain("set aside");
      await vmctl("mount", "proj");
    });

    test("never becomes the user's own, however often it is planted", async () => {
      await leave("sleep 0.01");
      await inGuest("true");
      await inGuest("kill -KILL -$(cat pid); while kill -0 -$(cat pid); do sleep 0.05; done");
      expect(world.home.has(hook)).toBe(false);
    });

    test("is found after a command that was killed, whose guest went on", async () => {
      const script = `echo began; read -r _ < proj/nudge; echo theirs > ${hook}; echo >> proj/log`;
      const killed = inGuest(script);
      await once(killed.stdout, "data");
      expect((await vmctl("status")).stderr).toBe("");
      killed.kill("SIGKILL");
      await once(killed, "exit");
      await inGuest("true");
      await plantLate();
      await killed.catch(() => {});
      expect((await inGuest("true")).stderr).toContain("set aside");
    });

    test("is not looked for where no process was left, and stays once it is accepted", async () => {
      world.home.write({ "proj/.git/hooks/pre-push": "mine\n" });
      await leave("read -r _ < proj/nudge");
      await plantLate();
      await vmctl("accept", /vmctl accept ([^`]+)`/.exec((await vmctl("status")).stderr)[1]);
      expect((await inGuest("kill $(cat pid); rm proj/nudge")).stderr).toBe("");
      expect([world.home.read(hook), world.home.read("proj/.git/hooks/pre-push")]).toEqual(["theirs\n", "mine\n"]);
    });
  });

  test("restore takes back the machine's own disk, and not its mounts", async () => {
    await inGuest("echo saved > own");
    await vmctl("save", "clean");
    await expect(vmctl("save", "box", "clean")).rejects.toThrow("Replace the save clean of box?");
    await inGuest("echo later | tee own > proj/later");
    await expect(vmctl("restore", "box", "claen")).rejects.toThrow("choose from: clean");
    await vmctl("restore", "box", "clean");
    expect((await inGuest("cat own proj/later")).stdout).toBe("saved\nlater");
  });

  test("--debug shows the programs that are run, and no variable of an agent", async () => {
    configure(
      [proj],
      {},
      { agents: { claude: { env: { KEY: "not-a-real-key" }, "default-args": ["--api-key", "not-a-real-one"] } } },
    );
    const { stderr } = await vmctl("--debug", "exec", "box", "--", "true", "not-a-real-key", "not-a-real-one");
    expect(stderr).toMatch(/vmctl: \$ .*podman .*true '?\*\*\*.*\nvmctl: podman: status 0/s);
    expect(stderr).not.toContain("not-a-real");
  });

  test("what a guest says of its agents stays text, and down asks before it ends them", async () => {
    const label = "\x1b]0;title\x07";
    await inGuest(`setsid sleep 600 </dev/null >/dev/null 2>&1 & mkdir -p .vmctl/running
      printf '%s\\n' "$(cut -d ' ' -f 22 /proc/$!/stat)" claude 1.0 '${label}' /work >.vmctl/running/$!`);
    expect((await status()).agents.running).toMatchObject([{ label, cwd: "/work" }]);
    expect((await vmctl("status", "--debug")).stderr).not.toContain("podman");
    expect((await vmctl("status")).stdout).toContain("\\x1b]0;title\\x07, process");
    const { stderr, exitCode } = await vmctl("down", { reject: false });
    expect([exitCode, (await status()).state]).toEqual([2, "running"]);
    expect(stderr).toMatch(/^vmctl: \\x1b]0;title\\x07 runs in box, .*agree with -y$/s);
  });

  test("status follows no link of the guest's, and a guest that never answers does not hold it up", async () => {
    world.home.write({ "private/selected": "1\n", "private/versions/1/ready": "" });
    await inGuest(`mkdir -p .vmctl/agents; cd .vmctl/agents; mkdir -p good/versions/2 stuck; mkfifo stuck/selected
      echo 2 1 > good/selected; touch good/versions/2/ready; ln -s ${world.home.path}/private linked`);
    expect((await status()).agents.installed).toEqual([{ type: "good", version: "2", previous: "1" }]);
    // With so many, the guest itself is asked.
    await inGuest("cd .vmctl/agents; mkdir $(seq 300)");
    expect(await status()).toMatchObject({ agents: { running: null }, problem: "box: no answer within 10 seconds" });
  });

  test("destroy asks, needs no config, and leaves the mounted folder", async () => {
    await vmctl("down", "--force");
    expect((await status()).state).toBe("stopped");
    world.home.write({ [CONFIG]: "broken: [" });
    await expect(vmctl("destroy", "box")).rejects.toThrow("agree with -y");
    await vmctl("destroy", "box", "-y");
    configure([proj]);
    expect((await status()).state).toBe("absent");
    expect((await world.run("podman", "ps", "--all", "--quiet")).stdout).toBe("");
    expect(world.home.read("proj/file")).toBe("mine\n");
  });
});
