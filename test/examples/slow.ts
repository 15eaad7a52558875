import { expect } from "vitest";
import { MIRROR } from "../provision/mirror.ts";
import { publishWheels } from "../provision/releases.ts";
import { CONFIG } from "../vmctl/configs.ts";
import { onTerminal } from "../vmctl/terminal.ts";

const ANSWERS = [
  ["The VM's name", "box", "Enter"],
  ["What runs it?", "Up", "Enter"],
  ...["Processors", "Memory", "Disk", "Which tools"].map((question) => [question, "Enter"]),
  ["Another VM?", "n"],
  ["Add a project's folder?", "y"],
  ["Which folder?", "~/code/shop", "Enter"],
  ["Another folder?", "n"],
  ["Which agents", "Down", "Space", "Enter"],
  ["Make ssh keys", "n"],
];

/** `make test-vm` runs these, in this order, on one container. */
export const SLOW = {
  async "vmctl.1: vmctl init"({ world, text }) {
    const [init, ...rest] = text().split("\n");
    const { driver, ...forTests } = JSON.parse(world.home.read(CONFIG)).vms.box;
    world.home.write({ "code/shop/file": "" });
    await world.home.run("rm", CONFIG);
    const { answer, shows } = await onTerminal(world, init);
    for (const [question, ...keys] of ANSWERS) await answer(question, ...keys);
    await shows("status 0");
    const added = Object.entries(forTests).map(([key, value]) => `\n    ${key}: ${value}`);
    world.home.write({ [CONFIG]: world.home.read(CONFIG).replace(`driver: ${driver}`, `$&${added.join("")}`) });
    await world.sh(rest.join("\n").replace("vmctl run", "vmctl run -y"));
    expect(world.home.has("code/shop/claude.did")).toBe(true);
  },

  async "vmctl.1: vmctl save clean"({ run, project }, box) {
    await run({ changes: { "vmctl run": "vmctl run -y" } });
    expect([project.has("codex.did"), await box.sh("cd; ls *.did")]).toEqual([true, "claude.did"]);
  },

  async "vmctl-bundle.5: # about: the Python linter"({ world, text }, box) {
    publishWheels(box.mirror, "ruff", ["0.1.0", "0.2.0"], (version) => `print("ruff ${version}")`);
    world.home.write({ ".config/vmctl/bundles/ruff.sh": text() });
    box.configure({ vms: { box: { install: ["ruff:0.1.0"] } } });
    await box.vmctl("up");
    expect(await box.sh("ruff --version")).toBe("ruff 0.1.0");
  },

  async "vmctl-install.1: vmctl image update box"({ world, run }, box) {
    await box.vmctl("destroy", "-y");
    box.mirror.put("note", "from the network\n");
    world.home.write({ ".config/vmctl/bundles/note.sh": `download ${MIRROR}/note ~/note\n` });
    box.configure({ vms: { box: { install: ["note"], net: "agent" } }, agents: { claude: {} } });
    await run();
    expect(await box.sh("cat ~/note; claude --version")).toBe("from the network\n1.0.0");
  },
};
