// Profiles, the session log and approvals, under kills, rivals and a full disk.
import { once } from "node:events";
import * as fs from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { expect } from "vitest";
import { BUNDLE_ENV, bundled } from "../fixtures/capped.ts";
import { lacksDisk, mountDisk } from "../fixtures/disks.ts";
import { readTree } from "../fixtures/files.ts";
import { rounds } from "../fixtures/rounds.ts";
import { test } from "../fixtures/world.ts";
import { MAY_FAIL } from "./each-tier.ts";

/** Writes all three over and over, and prints the name of each run that has ended. It fails on any half-made state. */
const WRITER = `
import { deepEqual, match } from "node:assert";
import { writeSync } from "node:fs";
import * as agents from "./packages/agents/src/index.ts";
import { isTrusted, recordTrust } from "./packages/bridges/src/hooks/trust.ts";
const state = process.env.HOME + "/.local/state/confine";
const [hook, prompt] = [{ path: "/hook", sha256: "1" }, ".pi/agent/AGENTS.md"];
const unlessRival = (step) => {
  try {
    step();
  } catch (error) {
    if (!/already|no such profile|in use|is missing|ENOENT/.test(error.message)) throw error;
  }
};
for (let turn = 0; ; turn++) {
  const name = process.pid + "-" + turn;
  const end = agents.beginSession(state, { command: [name], profile: null, project: "/p", fork: null });
  unlessRival(() => agents.createProfile("passing", "pi", "spec-writer"));
  agents.writeProfileFile(agents.openProfile("kept"), prompt, name.repeat(5000) + "end");
  match(agents.readProfileFile(agents.openProfile("kept"), prompt), /end$/);
  recordTrust(state, hook, true);
  deepEqual(isTrusted(state, hook), true);
  unlessRival(() => agents.removeProfile("passing"));
  end({ code: 0 }, []);
  writeSync(1, name + "\\n");
}`;

test(
  "writers that run against each other and are killed at random lose nothing, and leave nothing to repair",
  async ({ world }) => {
    world.write({ "writer.cjs": bundled(WRITER) });
    await world.run("confine", "--new-profile", "kept", "pi");
    const listed = async (option) => JSON.parse((await world.run("confine", option, "--json")).stdout);
    const ended = [];
    async function killOverAndOver() {
      for (let round = 0; round < rounds(3); round++) {
        const writer = world.run("node", "writer.cjs", { env: BUNDLE_ENV, ...MAY_FAIL });
        await Promise.race([once(writer.stdout, "data"), writer]);
        await pause(Math.random() * 100);
        writer.kill("SIGKILL");
        const { stdout, stderr } = await writer;
        expect(stderr).toBe("");
        ended.push(...stdout.split("\n"));
      }
    }
    await Promise.all([1, 2, 3].map(killOverAndOver));

    const sessions = await listed("--sessions");
    const noted = new Set(sessions.filter(({ ending }) => ending.code === 0).map(({ command }) => command[0]));
    expect([ended.filter((name) => !noted.has(name)), sessions.filter(({ ending }) => ending === "running")]).toEqual([
      [],
      [],
    ]);
    await world.run("confine", "--new-profile", "last", "pi");
    const profiles = await listed("--profiles");
    expect(fs.readdirSync(`${profiles[0].path}/..`).sort()).toEqual(profiles.map(({ name }) => name));
    expect(world.at(profiles[0].home).read(".pi/agent/AGENTS.md")).toMatch(/end$/);
  },
  rounds(120_000),
);

test.skipIf(lacksDisk("ext4"))(
  "on a full disk each says so and changes nothing, and works once there is room",
  async ({ world, project }) => {
    const disk = mountDisk(world, "ext4", 8);
    Object.assign(world.env, { XDG_STATE_HOME: `${disk.path}/state`, XDG_DATA_HOME: `${disk.path}/data` });
    const [profile, run] = [
      ["--new-profile", "b", "pi"],
      ["-d", ".", "true"],
    ];
    const trust = (port) => {
      project.write({ ".confine.yaml": `port: [${port}]\n` });
      return ["--trust", "--force"];
    };
    for (const args of [["--new-profile", "a", "pi"], trust(1), run]) await project.run("confine", ...args);
    const stored = () =>
      ["data", "state/confine/trusted", "state/confine/sessions"].map((name) => readTree(`${disk.path}/${name}`));
    const before = stored();
    await disk.sh("cat /dev/zero > filler || true; sync -f .; for n in $(seq 400); do echo > $n || break; done");
    const fails = async (args) =>
      expect((await project.run("confine", ...args, MAY_FAIL)).stderr).toContain("no space left on device");
    await fails(profile);
    await fails(trust(2));
    fs.rmSync(`${project.path}/.confine.yaml`);
    await fails(run);
    expect(stored()).toEqual(before);
    await disk.run("rm", "filler");
    for (const args of [profile, run]) await project.run("confine", ...args);
  },
);
