import { once } from "node:events";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { lacksContainers } from "../fixtures/container.ts";
import { useBox } from "./box.ts";
import { script } from "./mirror.ts";
import { OWN_REGISTRY, publishNode, publishNvm, publishPackage, REAL_NODE } from "./releases.ts";

const INSTALLER = script(`version=\${1:-2.0.0}; [ "$version" != 9.0.0 ] || version=2.0.0
mkdir -p ~/.local/bin; cd ~/.local/bin; echo changed >> ~/.bashrc
printf '#!/bin/sh\\necho forge %s; command -v fzf >/dev/null && echo "with fzf $FORGE_TRACKER"; true\\n' "$version" > real
ln -s "$PWD/real" forge; cp real fzf; chmod +x real fzf`);

describe.skipIf(lacksContainers())("agents from stand-ins", { timeout: 600_000 }, () => {
  const box = useBox();
  const install = async (...args) => (await box.vmctl("install", ...args)).stdout;
  const prune = async (...args) => JSON.parse((await box.vmctl("prune", "--json", ...args)).stdout);
  const publishPi = (version: string) => {
    const code = `console.log("${version}", process.version, require("child_process").execSync("node -v") + "");
      if (process.argv[2] === "wait") process.stdin.resume().on("end", () => console.log(require("./package.json").version));`;
    publishPackage(box.mirror, "@earendil-works/pi-coding-agent", "pi", version, code);
  };

  beforeAll(() => {
    publishNode(box.mirror);
    publishNvm(box.mirror);
    Object.assign(box.world.env, OWN_REGISTRY);
    const agents = { helper: { type: "pi", vm: "box" } };
    box.configure({ vms: { box: { install: ["nodejs:8"] }, other: {} }, agents });
  });

  test("an agent goes into the VM that the config names, on its own Node, and its commands get the project's", async () => {
    publishPi("1.0.0");
    expect(await install("--all")).toBe("box: pi 1.0.0 is installed");
    expect(await box.sh("pi")).toBe(`1.0.0 v${REAL_NODE} v8.10.0\n`);
    expect(await box.refusal("install", "helper", "--rollback")).toContain("no earlier version");
  });

  test("an update to the same version downloads no archive, unless the copy no longer runs", async () => {
    box.mirror.requests.length = 0;
    expect(await install("helper")).toBe("box: pi 1.0.0 is up to date");
    expect(box.mirror.requests.filter((path) => path.includes("gz"))).toEqual([]);
    await box.sh("rm ~/.vmctl/agents/pi/versions/1.0.0/lib/node_modules/*/*/main.js");
    expect(await install("helper")).toBe("box: pi 1.0.0 -> 1.0.0~2");
    expect(await install("helper")).toBe("box: pi 1.0.0~2 is up to date");
  });

  test("a registry that fails is not taken for up to date", async () => {
    box.mirror.routes.set("/npm/", (_, response) => response.writeHead(403).end());
    expect(await box.refusal("install", "helper")).toContain("403");
    box.mirror.routes.clear();
  });

  test("prune waits out the grace, and spares the selected, the previous and a running version", async () => {
    const running = box.vmctl("exec", "box", "--", "pi", "wait", { stdio: "pipe" });
    await Promise.race([once(running.stdout, "data"), running]);
    for (const version of ["2.0.0", "3.0.0"]) {
      publishPi(version);
      await install("helper");
    }
    expect(await prune()).toMatchObject([{ kind: "agent", place: "box", name: "pi@1.0.0", state: "waiting" }]);
    expect(await prune("--older-than=0s", "--dry-run")).toMatchObject([{ name: "pi@1.0.0", state: "due" }]);
    expect(await prune("--older-than=0s")).toMatchObject([{ name: "pi@1.0.0", state: "removed" }]);
    running.stdin.end();
    expect((await running).stdout).toMatch(/\n1\.0\.0$/);
    expect(await prune("--older-than=0s")).toMatchObject([{ name: "pi@1.0.0~2", state: "removed" }]);
    expect(await box.sh("ls ~/.vmctl/agents/pi/versions ~/.vmctl/node | grep '^[0-9]'")).toBe(
      `2.0.0\n3.0.0\n${REAL_NODE}`,
    );
  });

  test("a vmctl that is killed selects nothing, even where the guest finishes the installation", async () => {
    const check =
      'require("child_process").execSync("touch /tmp/checking; until [ -e /tmp/go-on ]; do sleep 0.2; done")';
    publishPackage(box.mirror, "@earendil-works/pi-coding-agent", "pi", "4.0.0", check);
    const update = box.vmctl("install", "helper");
    await box.sh("timeout 300 sh -c 'until [ -e /tmp/checking ]; do sleep 0.2; done'");
    update.kill("SIGKILL");
    await update.catch(() => {});
    await box.sh("touch /tmp/go-on; cd ~/.vmctl; flock work/agent-pi.lock test -f agents/pi/versions/4.0.0/ready");
    expect(await box.sh("pi")).toMatch(/^3\.0\.0 /);
    expect(await install("helper")).toBe("box: pi 3.0.0 -> 4.0.0");
  });

  test("an agent's script installs into a home of its own, and never another version than the one named", async () => {
    box.mirror.put("forge", INSTALLER);
    const recipe = { install: { from: "script", url: "https://mirror.test/forge", folder: ".local/bin" } };
    box.world.home.write({ ".config/paddock/agents/forgecode.json": JSON.stringify(recipe) });
    await box.sh(`echo '${box.mirror.certificate}' > mirror.pem; echo "cacert = $PWD/mirror.pem" > .curlrc`);
    expect(await install("forgecode", "box")).toBe("box: forgecode 2.0.0 is installed");
    expect(await install("forgecode@1.5.0", "box")).toBe("box: forgecode 2.0.0 -> 1.5.0");
    expect(await box.refusal("install", "forgecode@9.0.0", "box")).toContain("version 9.0.0 is not available");
    expect(await box.sh("forge; grep -c changed ~/.bashrc || true")).toBe("forge 1.5.0\nwith fzf false\n0");
  });

  test("the prebuilt codex comes from the highest release, or from where agsekit's variables say", async () => {
    const release = (
      repository: string,
      tag: string,
      asset = `codex-glibc-linux-${{ x64: "amd64", arm64: "arm64" }[process.arch]}.gz`,
    ) => {
      box.mirror.commit(repository, { README: "" }, tag);
      box.mirror.put(
        `github/${repository}/releases/download/${tag}/${asset}`,
        gzipSync(script(`echo ${repository} ${tag}`)),
      );
    };
    for (const version of ["0.9.0", "0.10.0", "0.11.0-alpha.1"])
      release("MihanEntalpo/agent-safety-kit", `codex-glibc-rust-v${version}`);
    release("own/builds", "nightly", "codex.gz");
    expect(await install("codex-glibc-prebuilt", "box")).toBe("box: codex-glibc-prebuilt 0.10.0 is installed");
    const env = {
      AGSEKIT_CODEX_GLIBC_PREBUILT_REPO: "own/builds",
      AGSEKIT_CODEX_GLIBC_PREBUILT_TAG: "nightly",
      AGSEKIT_CODEX_GLIBC_PREBUILT_ASSET: "codex.gz",
    };
    await install("codex-glibc-prebuilt", "box", { env });
    expect(await box.sh("codex-glibc-prebuilt")).toBe("own/builds nightly");
  });

  test("--proxychains takes the place of the config's proxy", async () => {
    box.mirror.logins.clear();
    await install("helper", "--proxychains", `http://another:login@127.0.0.1:${box.mirror.port}`);
    expect([...box.mirror.logins].filter(Boolean)).toEqual(["another:login"]);
  });
});
