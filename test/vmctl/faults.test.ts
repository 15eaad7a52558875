import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as after } from "node:timers/promises";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { lacksContainers } from "../fixtures/container.ts";
import { mountMemory } from "../fixtures/memory.ts";
import { isRoot, without } from "../fixtures/needs.ts";
import { rounds } from "../fixtures/rounds.ts";
import { useBox } from "../provision/box.ts";
import { publishProbe } from "./run-cases.ts";

const MAY_FAIL = { reject: false };
const CRASH = /TypeError|is not a function|Cannot read|undefined|\n +at /;
const COMMANDS = [
  ...["create", "start", "stop", "restart", "destroy", "save good", "restore good", "mount", "umount"],
  ...["addmount --mount ../other", "removemount ../other", "backup --once", "install probe", "image update"],
  ...["prune --older-than=0s", "run probe true", "run --fork probe true", "init --config ../new.yaml --overwrite"],
];

describe.skipIf(lacksContainers())("a container and its config", { timeout: rounds(600_000) }, () => {
  const box = useBox();
  const project = () => box.world.home.at("proj");
  const vmctl = (words: string, options = {}) => project().run("vmctl", "-y", "--debug", ...words.split(" "), options);
  const small = () => join(box.world.home.path, "small");

  beforeAll(async () => {
    if (isRoot) mountMemory(box.world, small(), "4m");
    box.world.home.write({ "small/config/.keep": "", "other/file": "other\n", "proj/file": "mine\n" });
    publishProbe(box);
    box.configure({ agents: { probe: { type: "probe" } }, mounts: [{ source: project().path }] });
    await box.world.home.sh("mv .config/vmctl/config.yaml small/config");
    Object.assign(box.world.env, { XDG_STATE_HOME: small(), VMCTL_CONFIG: join(small(), "config/config.yaml") });
    await expectSound(true);
  }, 600_000);

  /** The plain commands work, with no repair, and all is there that no command was asked to remove. */
  async function expectSound(mayBeNew: boolean): Promise<void> {
    await vmctl("up --mount --no-service");
    if (mayBeNew) await box.sh("echo kept > ~/own").then(() => vmctl("save good"));
    expect((await vmctl("run probe cat /home/ubuntu/own file")).stdout).toBe("kept\nmine");
    expect(box.world.home.read("other/file")).toBe("other\n");
  }

  test("need no repair after a command is killed, alone or with all that it started", async () => {
    const kills = fc.tuple(fc.nat(14), fc.nat(120), fc.boolean());
    const orders = fc.sample(fc.shuffledSubarray(COMMANDS, { minLength: COMMANDS.length }), rounds(1)).flat();
    for (const [at, [programs, milliseconds, isWithAll]] of fc.sample(kills, rounds(2)).entries()) {
      const running = vmctl(orders[at], { ...MAY_FAIL, detached: true });
      let trace = "";
      const due = new Promise((come) => {
        running.stderr.on("data", (text) => {
          trace += text;
          if (trace.split("vmctl: $ ").length > programs) come();
        });
        if (programs < 2) come();
      });
      await Promise.race([running, due.then(() => after(milliseconds))]);
      if (running.exitCode === null) process.kill(isWithAll ? -running.pid : running.pid, "SIGKILL");
      expect((await running).stderr).not.toMatch(CRASH);
      await expectSound(orders[at] === "destroy").catch((error) => {
        throw new Error(`after ${orders[at]}, killed at ${programs}: ${error.stderr?.slice(-1500) ?? error}`);
      });
    }
  });

  test("need no repair after commands have run against each other", async () => {
    const quick = COMMANDS.filter((words) => words !== "image update");
    for (const rivals of fc.sample(fc.shuffledSubarray(quick, { minLength: 4, maxLength: 4 }), rounds(1))) {
      const results = await Promise.all(rivals.map((words) => vmctl(words, MAY_FAIL)));
      for (const { stderr } of results) expect(stderr).not.toMatch(CRASH);
      await expectSound(rivals.includes("destroy")).catch((error) => {
        throw new Error(`after ${rivals}: ${error.stderr?.slice(-1500) ?? error}`);
      });
    }
  });

  test.skipIf(without("root, to mount a disk", isRoot))("lose nothing on a full disk, and can be ended", async () => {
    const fill = () => expect(() => fs.writeFileSync(join(small(), "filler"), Buffer.alloc(5e6))).toThrow("ENOSPC");
    const config = () =>
      fs.readdirSync(join(small(), "config")).map((name) => box.world.home.read(`small/config/${name}`));
    const before = config();
    fill();
    for (const words of ["addmount --create ../third", "init --overwrite", "save more"]) {
      await expect(vmctl(words), words).rejects.toThrow(/small\/.*no space left/i);
    }
    expect(config()).toEqual(before);
    await vmctl("stop");
    fs.rmSync(join(small(), "filler"));
    await expectSound(false);
    fill();
    await vmctl("destroy");
    expect(project().read("file")).toBe("mine\n");
  });
});
