import { beforeAll, describe, expect, test } from "vitest";
import { lacksContainers } from "../fixtures/container.ts";
import { PROXY_LOGIN, useBox } from "./box.ts";
import { MIRROR } from "./mirror.ts";
import { OWN_REGISTRY, publishNode, publishPackage } from "./releases.ts";

const STATE = ".local/state/vmctl/images.json";

describe.skipIf(lacksContainers())("images", { timeout: 900_000 }, () => {
  const box = useBox();
  const update = () => box.vmctl("image", "update", "box");
  const stored = () => JSON.parse(box.world.home.read(STATE));
  const podman = async (...args) => (await box.world.run("podman", ...args)).stdout.split("\n").filter(Boolean);
  const built = async () =>
    (await podman("images", "--format={{.Repository}}:{{.Tag}}")).filter((name) => name.includes(":built-")).sort();
  const bundle = (check: string) =>
    box.world.home.write({ ".config/vmctl/bundles/note.sh": `# check: ${check}\ndownload ${MIRROR}/note ~/note\n` });

  function configure(agents = {}) {
    const cloudInit = { write_files: [{ path: "/etc/token", content: "cloud-token-4711" }] };
    const closed = { install: ["note"], net: "none", http_proxy: "" };
    box.configure({ vms: { box: { install: ["note"], "cloud-init": cloudInit }, closed }, agents });
  }

  beforeAll(() => {
    box.mirror.put("note", "first\n");
    bundle("cat ~/note");
    configure();
  });

  test("VMs that want the same share one image, and a new machine with no network starts from it", async () => {
    const { stdout } = await box.vmctl("image", "update", "--all");
    const [image] = await built();
    expect(stdout).toBe(`box: new machines start from ${image}\nclosed: new machines start from ${image}`);
    await box.vmctl("create", "closed");
    expect(await box.sh("cat ~/note", "closed")).toBe("first");
  });

  test("a candidate that needs the network for its check is not published", async () => {
    const before = [stored().published, await built()];
    bundle(`curl -fsS --max-time 20 ${MIRROR}/note`);
    expect(await box.refusal("image", "update", "box")).toMatch(
      /the check `curl .* failed: .*\n.*published image is as it was/,
    );
    expect([stored().published, await built()]).toEqual(before);
    bundle("cat ~/note");
  });

  test("the next update discards a killed one, and finds nothing new", async () => {
    const before = await built();
    const reached = new Promise((resolve) => box.mirror.routes.set("/note", resolve));
    const killed = update();
    await reached;
    killed.kill("SIGKILL");
    await killed.catch(() => {});
    box.mirror.routes.clear();
    expect(stored().update.machines).toHaveLength(2);

    // The bundle's file is as it was, and so is every version.
    const { stdout, stderr } = await update();
    expect(stderr).toContain("discarded an interrupted update");
    expect(stdout).toBe("box: the image is up to date");
    expect(await built()).toEqual(before);
    expect(await podman("ps", "--all", "--quiet")).toHaveLength(1);
  });

  test("an image with an agent holds no secret of the config, and a rollback goes back to the one before", async () => {
    publishNode(box.mirror);
    publishPackage(box.mirror, "@earendil-works/pi-coding-agent", "pi", "1.0.0", 'console.log("pi-4711")');
    configure({ pi: { type: "pi", env: { KEY: "agent-key-4711" } } });
    const { stdout } = await box.vmctl("image", "update", "box", { env: OWN_REGISTRY });
    const marks = [PROXY_LOGIN.split(":")[1], "cloud-token-4711", "agent-key-4711", "pi-4711"];
    const search = `podman save ${stdout.split(" ").at(-1)} | LC_ALL=C grep -aoF -e ${marks.join(" -e ")} | sort -u`;
    expect((await box.world.sh(search)).stdout).toBe("pi-4711");

    await box.vmctl("image", "rollback", "box");
    expect(await box.refusal("image", "rollback", "closed")).toContain("no earlier image");
    await box.vmctl("create", "box");
    expect(await box.sh("cat ~/note; command -v pi || true")).toBe("first");
  });

  test("the next update finishes one whose candidate had passed, even where it fails itself", async () => {
    const [closed, { previous: checked, config }] = ["closed", "box"].map((vm) =>
      stored().published.find((entry) => entry.vm === vm),
    );
    const update = {
      driver: "podman",
      config,
      vms: ["closed"],
      machines: ["vmctl-check-gone"],
      candidate: checked.image,
      checked,
    };
    box.world.home.write({ [STATE]: JSON.stringify({ ...stored(), update }) });
    const message = await box.refusal("image", "update", "box", "--proxychains", "http://127.0.0.1:1");
    expect(message).toContain("finished an interrupted update");
    expect(message).toContain("Failed to fetch");
    expect(stored().published).toContainEqual({ ...closed, current: checked, previous: closed.current });
  });

  test("prune takes only the images that no machine uses and no VM is to start from", async () => {
    const prune = async () =>
      JSON.parse((await box.vmctl("prune", "--json", "--older-than=0s")).stdout).map(({ name }) => name);
    const [older, newer] = ["current", "previous"].map(
      (key) => stored().published.find(({ vm }) => vm === "box")[key].image,
    );
    expect(await prune()).toEqual([expect.stringContaining(":from-debian.tar")]);
    box.configure({ vms: { another: {} } });
    expect(await prune()).toEqual([newer]);
    expect(await built()).toEqual([older]);
  });
});
