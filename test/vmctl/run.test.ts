import { beforeAll, describe, expect, test } from "vitest";
import { lacksContainers } from "../fixtures/container.ts";
import { driverIn } from "../machines/remote.ts";
import { useBox } from "../provision/box.ts";
import { bridgeCases } from "./bridge-cases.ts";
import { publishProbe, runCases } from "./run-cases.ts";

describe.skipIf(lacksContainers())("run, in a container", { timeout: 300_000 }, () => {
  const box = useBox();
  beforeAll(() => publishProbe(box));

  test("in a new folder, `run -y` adds the mount, makes the machine and installs the agent", async () => {
    box.configure();
    const project = box.world.home.at("first");
    project.write({ notes: "mine\n" });
    expect((await project.run("vmctl", "run", "probe", { reject: false })).stderr).toContain("-y");
    expect((await project.run("vmctl", "run", "-y", "probe", "cat", "notes")).stdout).toBe("mine");
    expect(box.world.home.read(".config/vmctl/config.yaml")).toContain(project.path);
    expect((await project.run("snapshot", "path", "latest")).stdout).toContain("backups-first");
    await project.run("vmctl", "umount");
  });

  bridgeCases(box);

  describe("once it is installed", () =>
    runCases(
      Object.assign(box, {
        unmountInGuest: (path) =>
          driverIn(box.world, "podman").sh("box", `mount -t tmpfs none ${path}`, { asRoot: true }),
        async giveProxychains() {
          box.configure({ vms: { box: { install: ["proxychains"] } } });
          await box.vmctl("up", "--no-prepare", "--no-service");
        },
      }),
    ));
});
