import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { lacksStandIn, makeMultipassWorld } from "../fixtures/multipass.ts";
import { CONFIG } from "./configs.ts";
import { onTerminal } from "./terminal.ts";

const AT_WORK = `mkdir -p .vmctl/running .vmctl/agents/good/versions/2 .vmctl/agents/stuck; cd .vmctl
mkfifo agents/stuck/selected; echo 2 1 > agents/good/selected; touch agents/good/versions/2/ready
setsid sleep 600 </dev/null >/dev/null 2>&1 &
printf '%s\\n' "$(cut -d ' ' -f 22 /proc/$!/stat)" good 2 mine /work | tee running/$! >running/1`;

describe.skipIf(lacksStandIn())("a machine of Multipass's that has a configured name", { timeout: 300_000 }, () => {
  let world: ReturnType<typeof makeMultipassWorld>;
  const vmctl = (...args) => world.home.run("vmctl", ...args);
  const configure = (ram: string) => world.home.write({ [CONFIG]: `vms:\n  old: {cpu: 1, ram: ${ram}, disk: 5G}\n` });
  beforeAll(async () => {
    world = makeMultipassWorld();
    await world.run("multipass", "launch", "--name=old", "--cpus=1", "--memory=1G", "--disk=5G");
    configure("1G");
  }, 900_000);
  afterAll(() => world?.remove());

  test("is neither adopted, stopped nor destroyed on -y alone", async () => {
    for (const word of ["up", "create", "restart", "stop", "destroy"]) {
      await expect(vmctl("-y", word), word).rejects.toThrow("vmctl start --adopt old");
    }
    expect((await vmctl("-y", "down")).stderr).toContain("leaves it alone");
    expect((await vmctl("status")).stdout).toContain("old (multipass): not vmctl's");
    expect(world.instance("old").state).toBe("Running");
  });

  test("is vmctl's after --adopt, and a change of size is reported until a restart makes it", async () => {
    await vmctl("start", "--adopt");
    configure("2G");
    expect((await vmctl("status")).stdout).toContain("ram 1.0 GiB (config: 2.0 GiB)");
    expect((await vmctl("up")).stderr).toContain("old: ram is 1.0 GiB, and the config says 2.0 GiB");
    expect((await vmctl("restart")).stderr).toContain("old: ram went from 1.0 GiB to 2.0 GiB");
  });

  test("tells status of its agents through the keeper, with no session of ssh", async () => {
    await vmctl("exec", "--", "sh", "-ec", AT_WORK);
    const { stdout, stderr } = await vmctl("--debug", "status", "--json");
    expect(JSON.parse(stdout).vms[0].agents).toMatchObject({
      installed: [{ type: "good", version: "2", previous: "1" }],
      running: [{ label: "mine", cwd: "/work" }],
    });
    expect(stderr).not.toContain("ssh");
  });

  test("is stopped, restarted or restored under an agent only after a yes, where there is a terminal", async () => {
    const record = ".local/state/vmctl/machines/old/machine.json";
    world.home.write({ [record]: world.home.read(record).replace('"saves": []', '"saves": ["clean"]') });
    const { pid } = world.instance("old");
    for (const words of ["stop", "restart", "restore clean"]) {
      const terminal = await onTerminal(world, `vmctl ${words}`);
      await terminal.answer("End the work", "Enter");
      await terminal.shows("status 1");
      expect(await terminal.screen()).toContain("mine runs in old");
    }
    expect(world.instance("old")).toMatchObject({ state: "Running", pid });
  });

  test("gets no image, and is told so before one is built", async () => {
    await expect(vmctl("image", "update")).rejects.toThrow("no image can be checked");
  });

  test("what it plants between commands is set aside with no command, which the next tells of, and the user's edits stay", async () => {
    const project = world.home.at("proj");
    project.write({ file: "" });
    await project.git("init", "-q");
    project.write({ ".git/hooks/pre-push": "mine\n" });
    await project.run("vmctl", "addmount", "-y", "--mount");
    const late = (script: string) =>
      world.run("multipass", "exec", "old", "--", "sh", "-ec", `cd /home/ubuntu/proj; ${script}`);
    const hooks = () => ["pre-push", "pre-commit", "post-merge"].filter((name) => project.has(`.git/hooks/${name}`));

    project.write({ ".git/hooks/post-merge": "mine\n" });
    await project.git("config", "core.editor", "my-editor");
    await late("echo theirs >> .git/hooks/pre-push; echo theirs > log; mv log .git/hooks/pre-commit");
    await expect.poll(hooks, { timeout: 120_000 }).not.toContain("pre-commit");
    expect((await vmctl("exec", "true")).stderr).toContain("set aside");
    expect([hooks(), project.read(".git/hooks/pre-push")]).toEqual([["pre-push", "post-merge"], "mine\n"]);
    expect(await project.git("config", "core.editor")).toBe("my-editor");

    await late("echo theirs > .git/hooks/pre-commit");
    expect((await vmctl("stop")).stderr).toContain("pre-commit");
    expect(hooks()).toEqual(["pre-push", "post-merge"]);
  });

  test("goes with `destroy`, once it is adopted", async () => {
    await vmctl("destroy", "-y");
    expect((await world.run("multipass", "list", "--format=json")).stdout).not.toContain("old");
  });
});
