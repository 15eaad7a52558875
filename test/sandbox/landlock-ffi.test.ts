import * as fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { abiVersion } from "../../packages/landlock-ffi/src/index.ts";
import { checkout, makeWorld } from "../fixtures/world.ts";
import { asIfOn } from "./hosts.ts";

const abi = abiVersion();
const source = join(checkout, "packages/landlock-ffi");
const tsc = join(checkout, "node_modules/.bin/tsc");

if (process.platform === "linux") {
  describe("landlock-ffi, built and installed as it is published", () => {
    const world = makeWorld();
    afterAll(() => world.remove());

    beforeAll(async () => {
      const manifest = JSON.parse(fs.readFileSync(join(source, "package.json"), "utf8"));
      world.write({
        "node_modules/landlock-ffi/package.json": JSON.stringify({ ...manifest, ...manifest.publishConfig }),
        "node_modules/koffi": { link: join(checkout, "node_modules/koffi") },
        "open/file": "open",
        "closed/file": "closed",
      });
      const dist = join(world.path, "node_modules/landlock-ffi/dist");
      await world.run(tsc, "-p", join(source, "tsconfig.build.json"), "--outDir", dist);
    });

    /** Runs a module that prints its `result`. `outcome(action)` is "ok" or an error's code. */
    async function evaluate(code: string, node = "node") {
      world.write({
        "main.mjs": `import * as fs from "node:fs"; import * as net from "node:net"; import { once } from "node:events";
          import { restrictSelf, unnamedRights } from "landlock-ffi";
          const outcome = async (action) => { try { await action(); return "ok"; } catch (error) { return error.code; } };
          const threads = "calling"; let result; ${code}; fs.writeSync(1, JSON.stringify(result)); process.exit();`,
      });
      return JSON.parse((await world.sh(`${node} main.mjs`)).stdout);
    }

    test("files are refused, except where a rule allows them", async () => {
      const result = await evaluate(`
        const tries = () => Promise.all([
          () => fs.readFileSync("open/file"), () => fs.writeFileSync("open/new", ""), () => fs.readFileSync("closed/file"),
        ].map(outcome));
        result = [await tries()];
        restrictSelf({ files: { deny: "all", allow: [{ path: "open", rights: ["readFile"] }] }, threads });
        result.push(await tries())`);
      expect(result).toEqual([
        ["ok", "ok", "ok"],
        ["ok", "EACCES", "EACCES"],
      ]);
    });

    test("a policy that fails enforces nothing", async () => {
      const attempt = (policy: string) =>
        `result = [await outcome(() => restrictSelf(${policy})), fs.readFileSync("closed/file", "utf8")]`;
      const missing = '{ files: { deny: "all", allow: [{ path: "none", rights: "all" }] }, threads }';
      expect(await evaluate(attempt(missing))).toEqual(["ENOENT", "closed"]);
      const tooNew = '{ files: { deny: ["readFile", "truncate"] }, threads }';
      expect(await evaluate(attempt(tooNew), asIfOn(world, "ABI=2"))).toEqual(["UNSUPPORTED", "closed"]);
    });

    test("by default Node's other threads are restricted too, or it says that they cannot be", async () => {
      const result = await evaluate(`const read = () => fs.promises.readFile("closed/file");
        result = [await outcome(read), await outcome(() => restrictSelf({ files: { deny: "all" } })), await outcome(read)]`);
      expect(result).toEqual(abi >= 8 ? ["ok", "ok", "EACCES"] : ["ok", "UNSUPPORTED", "ok"]);
    });

    test("rights that the table does not expect are found by asking the kernel", async () => {
      const result = await evaluate(
        `restrictSelf({ files: { deny: "all", allow: [{ path: "open/new", rights: ["writeFile"] }] }, threads });
        result = [(unnamedRights("files") & 0x4000n) > 0, await outcome(() => fs.openSync("open/new", "w"))]`,
        `touch open/new; ${asIfOn(world, "ABI=2")}`,
      );
      expect(result).toEqual(abi >= 3 ? [true, "EACCES"] : [false, "ok"]);
    });

    if (abi >= 6) {
      test("ports and signals are refused, except where a rule allows them", async () => {
        const servers = [createServer(), createServer()];
        for (const server of servers) await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
        onTestFinished(() => servers.forEach((server) => void server.close()));
        const ports = servers.map((server) => server.address().port);
        const result = await evaluate(`
          const tries = () => Promise.all([
            ...[${ports}].map((port) => () => once(net.connect(port, "127.0.0.1"), "connect")), () => process.kill(process.ppid, 0),
          ].map(outcome));
          result = [await tries()];
          restrictSelf({ ports: { deny: "all", allow: [{ port: ${ports[0]}, rights: ["connectTcp"] }] }, scopes: "all", threads });
          result.push(await tries())`);
        expect(result).toEqual([
          ["ok", "ok", "ok"],
          ["ok", "EACCES", "EPERM"],
        ]);
      });
    }

    test("its types check a caller", async () => {
      world.write({
        "use.mts": 'import { restrictSelf } from "landlock-ffi";\nrestrictSelf({ scopes: ["signals"] });',
      });
      const { stdout } = await world.run(tsc, "--noEmit", "--strict", "--module", "node20", "use.mts", {
        reject: false,
      });
      expect(stdout).toMatch(/^use.mts\(2,25\): error .*"signals".*$/);
    });
  });
}
