import * as fs from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { GUEST_TIMEOUT, makeGuestWorld } from "../fixtures/guest.ts";
import { guestImage } from "../fixtures/guest-image.ts";
import { MIRROR, serveMirror, sha256 } from "../provision/mirror.ts";
import { MIRRORS } from "../provision/releases.ts";
import { bridgeCases } from "../vmctl/bridge-cases.ts";
import { publishProbe, runCases } from "../vmctl/run-cases.ts";

/** For the machine of the contract, while it runs. */
export function commandTests(machine): void {
  machine.test("`vmctl exec` deletes a whole mount, and `snapshot restore` brings it back", async () => {
    const project = machine.world.home.at("wiped");
    project.write({ "src/main.js": "one\n", "README.md": "hello\n" });
    await project.run("vmctl", "addmount", "-y", "--mount", ".");
    await project.run("vmctl", "backup", "--once");
    await project.run("vmctl", "exec", "--", "find", "/home/ubuntu/wiped", "-mindepth", "1", "-delete");
    expect(fs.readdirSync(project.path)).toEqual([]);
    await project.run("snapshot", "restore", "latest");
    const seen = async () => (await project.run("vmctl", "exec", "cat", "src/main.js", { reject: false })).stdout;
    await expect.poll(seen, { timeout: 60_000 }).toBe("one");
    await project.run("vmctl", "removemount", "-y", ".");
  });
}

/** The whole of `vmctl run`, on a VM that it makes itself. */
export function runTests(): void {
  describe("run", { timeout: GUEST_TIMEOUT }, () => {
    const box = {
      vm: "paddock",
      configure({ vms = { box: {} }, ...rest }) {
        box.world.home.write({ ".config/vmctl/config.yaml": JSON.stringify({ vms: { paddock: vms.box }, ...rest }) });
      },
      unmountInGuest: (path) => box.world.run("vmctl", "exec", "--", "sudo", "umount", "-l", path),
      giveProxychains() {},
    };
    beforeAll(async () => {
      [box.mirror, box.world] = [await serveMirror(), await makeGuestWorld()];
      fs.rmSync(join(box.world.home.path, ".config/vmctl/config.yaml"));
      const [folder, name] = ["ubuntu/releases/24.04/release", "ubuntu-24.04-server-cloudimg-amd64.img"];
      const image = fs.readFileSync(guestImage());
      box.mirror.put(`${folder}/${name}`, image);
      box.mirror.put(`${folder}/SHA256SUMS`, `${sha256(image)} *${name}\n`);
      const http_proxy = `http://127.0.0.1:${box.mirror.port}`;
      Object.assign(box.world.env, MIRRORS, {
        http_proxy,
        https_proxy: http_proxy,
        VMCTL_UBUNTU_MIRROR: `${MIRROR}/ubuntu`,
      });
      publishProbe(box);
    }, GUEST_TIMEOUT);
    afterAll(() => {
      box.mirror?.close();
      box.world?.remove();
    });

    test("with no config, `run -y` makes a VM, mounts the folder, installs the agent, saves and starts", async () => {
      const project = box.world.home.at("first");
      project.write({ notes: "mine\n" });
      const refused = await project.run("vmctl", "run", "probe", { reject: false });
      expect([refused.stderr, box.world.home.has(".config/vmctl/config.yaml")]).toEqual([
        expect.stringContaining("-y"),
        false,
      ]);
      const { stdout } = await project.run("vmctl", "run", "-y", "probe", "sh", "-c", "cat notes; rm notes");
      expect([stdout, project.has("notes")]).toEqual(["mine", false]);
      await project.run("snapshot", "restore", "before-wipe");
      expect(project.read("notes")).toBe("mine\n");
      await project.run("vmctl", "umount");
      // The bridges' cases bring a proxy of their own, which leads to their GitHub.
      delete box.world.env.https_proxy;
    });

    bridgeCases(box);

    describe("once it is installed", () => runCases(box));
  });
}
