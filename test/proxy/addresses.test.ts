import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { describe, expect } from "vitest";
import { lacks, without } from "../fixtures/needs.ts";
import { test } from "../fixtures/world.ts";

// Local routes make whole blocks answer here without being this machine's addresses, so they stand for other machines.
const SET_UP = `
ip link set lo up
for block in 192.0.2.0/24 10.0.0.0/24 169.254.0.0/24; do ip route add local $block dev lo; done
ip address add 198.51.100.1/32 dev lo
ip link add idle type bridge
ip address add 198.51.100.2/32 dev idle
for file in resolv.conf nsswitch.conf; do mount --bind $file /etc/$file; done
exec node scene.cjs "$1"`;

async function scene(world, reach, names: string, upstream?: string) {
  world.write({ "resolv.conf": "nameserver 127.0.0.1\n", "nsswitch.conf": "hosts: dns\n" });
  const entryPoints = [join(import.meta.dirname, "namespace-scene.ts")];
  buildSync({
    entryPoints,
    outfile: join(world.path, "scene.cjs"),
    bundle: true,
    platform: "node",
    external: ["koffi"],
  });
  const order = JSON.stringify({ reach, upstream, names: names.split(" ") });
  const env = { NODE_PATH: join(import.meta.dirname, "../../packages/sys/node_modules") };
  return JSON.parse((await world.run("unshare", "-rnm", "sh", "-ec", SET_UP, "sh", order, { env })).stdout);
}

const leadsTo = (kind) => expect.stringContaining(`${kind} address`);
const cannot =
  lacks("curl", "ip") || without("network namespaces", spawnSync("unshare", ["-rnm", "true"]).status === 0);

describe.skipIf(cannot)("in a network of its own", () => {
  test("a listed name reaches only a public address, and the one that was checked", async ({ world }) => {
    const { got, words } = await scene(world, "*.test", "public mixed turning private link loop own");
    expect(got).toEqual({
      public: "192.0.2.1",
      mixed: expect.stringMatching(/^192/),
      turning: "192.0.2.1",
      private: leadsTo("private"),
      link: leadsTo("link-local"),
      loop: leadsTo("loopback"),
      own: leadsTo("own"),
    });
    const allowed = await scene(world, `*.test,${words}`, "private link loop own");
    expect(Object.values(allowed.got)).toEqual(["10.0.0.1", "169.254.0.9", "127.0.0.1", "198.51.100.1"]);
  });

  test("a name that is not listed is not looked up, even if its address is listed", async ({ world }) => {
    const { got, asked } = await scene(world, "public.test,10.0.0.0/8", "public private");
    expect([got.private, asked]).toEqual([expect.stringContaining("is not on the list"), ["public"]]);
  });

  test("an open VM reaches private addresses, but none of the host's", async ({ world }) => {
    const { got } = await scene(world, { beyondHost: true }, "public private link loop own idle");
    const refused = ["link-local", "loopback", "own", "own"].map(leadsTo);
    expect(Object.values(got)).toEqual(["192.0.2.1", "10.0.0.1", ...refused]);
  });

  test("an upstream gets no name that leads to loopback, and does get one that is unknown here", async ({ world }) => {
    const { got } = await scene(world, "*.test", "public unknown loop mixed", "http://127.0.0.1:80");
    expect(Object.values(got)).toEqual(["upstream", "upstream", leadsTo("loopback"), leadsTo("loopback")]);
  });
});
