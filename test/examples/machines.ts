import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { lacksContainers } from "../fixtures/container.ts";
import { freePort, greeting, serve } from "../fixtures/loopback.ts";
import { makeProject } from "../fixtures/world.ts";
import { useBox } from "../provision/box.ts";
import { OWN_REGISTRY, publishNode, publishPackage } from "../provision/releases.ts";
import { stageFor } from "./stage.ts";

const PACKAGES = { claude: "@anthropic-ai/claude-code", codex: "@openai/codex" };

/** Makes `version` the newest release of a stand-in, which leaves its arguments in the folder and in the guest's home. */
function publishAgent({ mirror }, name: string, version: string): void {
  const code = `const fs = require("fs"), words = process.argv.slice(2).join("\\n");
    if (words === "--version") console.log("${version}");
    else for (const folder of [".", process.env.HOME]) fs.writeFileSync(folder + "/${name}.did", words);`;
  publishPackage(mirror, PACKAGES[name], name, version, code);
}

/** Registers cases that run in order on one container. It stands in for the default VM, whose image is a download. */
export function inOneContainer(cases): void {
  describe.skipIf(lacksContainers())("in a container", { timeout: 600_000 }, () => {
    const box = useBox();
    beforeAll(async () => {
      publishNode(box.mirror);
      for (const name of Object.keys(PACKAGES)) publishAgent(box, name, "1.0.0");
      Object.assign(box.world.env, OWN_REGISTRY);
      box.configure();
      box.project = await makeProject(box.world);
    });
    for (const [name, check] of Object.entries(cases))
      test(name, () => check(stageFor(name, box.world, box.project), box));
  });
}

async function startsAgent({ project, run, did }) {
  await project.run("rm", "-f", "claude.did");
  await run();
  expect(did("claude")).toContain("--dangerously-skip-permissions");
  expect((await project.run("snapshot", "path", "latest")).stdout).toContain("backups-proj");
}

export const MACHINES = {
  "vmctl-run.1: vmctl run -y --yolo claude": startsAgent,
  "README.md: vmctl run -y --yolo claude": startsAgent,

  async "vmctl-install.1: vmctl install claude"({ run }, box) {
    publishAgent(box, "claude", "2.0.0");
    expect((await run()).stdout).toContain("1.0.0 -> 2.0.0");
    expect(await box.sh("claude --version")).toBe("1.0.0");
  },

  async "vmctl.1: vmctl addmount --read-only --mount ~/code/specs"({ world, run }, box) {
    world.home.write({ "code/specs/plan": "the plan\n" });
    await run({ changes: { addmount: "addmount -y" } });
    expect(await box.sh("cd ~/specs; cat plan; touch new || echo refused")).toBe("the plan\nrefused");
  },

  async "vmctl-run.1: vmctl run --fork codex"({ project, run }, box) {
    await box.vmctl("umount", project.path);
    await run();
    expect([project.has("codex.did"), project.has("../proj.1/codex.did")]).toEqual([true, true]);
  },

  async "vmctl-forward.1: port-forwarding:"({ world, text }, box) {
    const [model, port] = [await serve({ host: "127.0.0.1", port: 0 }), await freePort()];
    const rules = text({ 15432: port, "host-addr: 11434": `host-addr: ${model.port}` }).replace(/^/gm, "    ");
    world.home.write({ "forward.yaml": `vms:\n  box:\n    driver: podman\n    image: ${world.image}\n${rules}` });
    const forwarder = box.vmctl("forward", "--config", join(world.home.path, "forward.yaml"), { reject: false });
    onTestFinished(async () => {
      forwarder.kill();
      await forwarder;
    });
    const database = box.sh(`python3 -c 'from socket import *
visitor = create_server(("127.0.0.1", 5432)).accept()[0]
visitor.sendall(create_connection(("127.0.0.1", 11434)).recv(99))'`);
    await vi.waitFor(async () => expect(await greeting(port)).toBe("hello\n"), { timeout: 90_000, interval: 200 });
    await database;
  },
};
