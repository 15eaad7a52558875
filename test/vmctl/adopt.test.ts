import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { lacksStandIn, makeMultipassWorld } from "../fixtures/multipass.ts";
import { CONFIG } from "./configs.ts";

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
    await vmctl("destroy", "-y");
    expect((await world.run("multipass", "list", "--format=json")).stdout).not.toContain("old");
  });
});
