import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { lacksContainers } from "../fixtures/container.ts";
import { PROXY_LOGIN, useBox } from "./box.ts";
import { MIRROR, packed, script, sha256 } from "./mirror.ts";
import { publishNode, publishNvm, REAL_NODE } from "./releases.ts";

describe.skipIf(lacksContainers())("bundles in a container", { timeout: 600_000 }, () => {
  const box = useBox();
  const want = (...install) => box.configure({ vms: { box: { install } } });
  const bundle = (name: string, text: string) => box.world.home.write({ [`.config/vmctl/bundles/${name}.sh`]: text });

  function tool(name: string, file: string, contents: Buffer | string, more = {}) {
    box.mirror.put(`tools/${file}`, contents);
    return { name, url: `${MIRROR}/tools/${file}`, sha256: sha256(contents), ...more };
  }

  beforeAll(() => {
    publishNode(box.mirror);
    publishNvm(box.mirror);
  });

  test("a new machine gets packages through the proxy, though its user has no sudo", async () => {
    want("apt:jq", "proxychains");
    await box.vmctl("create");
    expect(await box.sh("echo '[7]' | jq '.[0]'; command -v proxychains4; sudo -n true 2>/dev/null || id -un")).toBe(
      "7\n/usr/bin/proxychains4\nubuntu",
    );
    expect(box.mirror.logins).toContain(PROXY_LOGIN);
  });

  test("a package, or a version of one, that is not offered is an error", async () => {
    want("apt:jq=0.0.1");
    expect(await box.refusal("up")).toContain("package sources do not offer jq=0.0.1");
    // apt would take this for a pattern, and install all that it matches.
    want("apt:cowsa.");
    expect(await box.refusal("up")).toContain("does not name a package");
    want("apt:cow.ay");
    expect(await box.refusal("up")).toContain("do not offer cow.ay");
  });

  test("pnpm brings Node.js and nvm, and shells and commands find all three", async () => {
    want("pnpm:10.18.3");
    await box.vmctl("up");
    expect(await box.sh("node --version; pnpm --version")).toBe(`v${REAL_NODE}\n10.18.3`);
    const { stdout } = await box.vmctl("exec", "box", "--", "env", "PATH=/usr/bin:/bin", "bash", "-ic", "nvm; node -v");
    expect(stdout).toBe(`0.40.1\nv${REAL_NODE}`);
  });

  test("with nothing to do, up runs one command of its own in the guest and downloads nothing", async () => {
    box.mirror.requests.length = 0;
    const { stderr } = await box.vmctl("up", "--debug");
    expect(stderr.match(/podman .*exec .*\/bin\/cat/g)).toHaveLength(1);
    expect(box.mirror.requests).toEqual([]);
  });

  test("a short version means the newest of its kind, and the last one listed is the default", async () => {
    want("nodejs:99", "nodejs:8");
    await box.vmctl("up");
    expect(await box.sh("node; cat ~/.nvm/alias/default; ls ~/.nvm/versions/node | grep 99")).toBe(
      "v8.10.0\nv8.10.0\nv99.1.0",
    );
  });

  test.for([
    ["nodejs:8.1", "version 8.1 is not available"],
    ["nodejs:8.10.1", "version 8.10.1 is not available"],
    ["nodejs:98", "does not match its SHA-256"],
  ])("%s fails, and the default stays", async ([entry, message]) => {
    want(entry);
    expect(await box.refusal("up")).toContain(message);
    expect(await box.sh("node; ls ~/.nvm/versions/node | grep -c v98 || true")).toBe("v8.10.0\n0");
  });

  test("pinned tools come plain, packed or from inside an archive", async () => {
    const inside = { "x-1/bin/three": script("echo 3"), "x-1/doc/three": "", "x-1/four": script("echo 4") };
    want(
      tool("one", "one", script("echo 1")),
      tool("two", "two.gz", gzipSync(script("echo 2"))),
      tool("three", "x.tar.xz", packed(inside, "tar -cJ *"), { path: "bin/three" }),
      tool("four", "x.zip", packed(inside, "python3 -m zipfile -c .zip *; cat .zip")),
    );
    await box.vmctl("up");
    expect(await box.sh("one; two; three; four")).toBe("1\n2\n3\n4");
    want(tool("three", "x.tgz", packed(inside)));
    expect(await box.refusal("up")).toContain("does not hold exactly one file named three");
  });

  test("a pinned tool is replaced only by a download that has the new sum", async () => {
    const next = tool("one", "one", script("echo new"));
    want({ ...next, sha256: sha256("other") });
    expect(await box.refusal("up")).toContain("does not match its SHA-256");
    expect(await box.sh("one")).toBe("1");
    want(next);
    await box.vmctl("up");
    expect(await box.sh("one")).toBe("new");
  });

  test("the user's own bundles run in order, once, and again when they change or have failed", async () => {
    bundle("base", "# user: root\nid -un > /etc/base\n");
    const top = (last: string) =>
      `\ufeff# needs: base\r\n# version: yes\r\necho "$1 $(cat /etc/base)" >> ~/ran\r\nset_variable TOP "it's \\$1"\r\n${last}\r\n`;
    bundle("top", top("true"));
    want("top:2");
    await box.vmctl("up");
    await box.vmctl("up");
    expect(await box.sh('cat ~/ran; echo "$TOP"')).toBe("2 root\nit's $1");
    bundle("top", top("ls /missing; echo went on >> ~/ran"));
    expect(await box.refusal("up")).toMatch(/box: top:2: .*\/missing/);
    await box.refusal("up");
    expect(await box.sh("cat ~/ran")).toBe("2 root\n2 root\n2 root");
  });

  test("a login in a mirror's address stays on the host", async () => {
    bundle("show", 'echo "$PIP_INDEX_URL" > ~/index\n');
    want("show");
    await box.vmctl("up", { env: { PIP_INDEX_URL: "https://me:tok@n@mirror.test/simple/" } });
    expect(await box.sh("cat ~/index")).toBe("https://mirror.test/simple");
  });

  test("a container refuses docker", async () => {
    want("docker");
    expect(await box.refusal("up")).toContain("docker: this bundle cannot work in a container");
  });

  test("where the network is narrowed, the error names all the hosts that are wanted", async () => {
    bundle("fetcher", "# hosts: a.test b.test:8443\ndownload https://a.test/file file\n");
    const install = ["fetcher", tool("one", "one", "")];
    box.configure({ vms: { narrow: { net: ["b.test:8443"], http_proxy: "", install } } });
    expect(await box.refusal("create")).toContain("add to the net of narrow: a.test, mirror.test;");
  });
});
