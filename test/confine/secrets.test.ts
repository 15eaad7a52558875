import * as fs from "node:fs";
import { expect, onTestFinished } from "vitest";
import { freePort } from "../fixtures/loopback.ts";
import { isRoot, lacks } from "../fixtures/needs.ts";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { test as anyTier } from "../fixtures/world.ts";
import { certificateIn, site } from "../proxy/servers.ts";
import { call, perl, soon } from "../sandbox/hosts.ts";
import { inPlace, MAY_FAIL, onEachTier } from "./each-tier.ts";

const isMissing = lacks("curl", "openssl");
const newValue = () => `value${crypto.randomUUID()}`;

const define = (world, secrets) => world.home.write({ ".config/confine/config.yaml": JSON.stringify({ secrets }) });

/** Prints each place that holds the value. It gets the value backwards, so as not to find its own copy. */
const SEARCH = `
const fs = require("node:fs");
const value = [...process.argv[2]].reverse().join("");
function look(path) {
  try {
    if (fs.readFileSync(path).includes(value)) console.log(path);
  } catch {}
}
function walk(folder) {
  try {
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      if (entry.isDirectory()) walk(folder + "/" + entry.name);
      if (entry.isFile()) look(folder + "/" + entry.name);
    }
  } catch {}
}
for (const [name, text] of Object.entries(process.env)) if (text.includes(value)) console.log(name);
const { HOME, TMPDIR, SSL_CERT_FILE, REAL_HOME } = process.env;
for (const folder of [".", HOME, TMPDIR, REAL_HOME, SSL_CERT_FILE?.replace(/[^/]*$/, "")]) walk(folder);
// Its own and its ancestors', among which is confine wherever confine is in sight.
for (let pid = process.pid, steps = 0; pid > 0 && steps < 3 && fs.existsSync("/proc/" + pid); steps++) {
  for (const name of ["environ", "cmdline"]) look("/proc/" + pid + "/" + name);
  try {
    fs.openSync("/proc/" + pid + "/mem");
    if (/confine|stage/.test(fs.readlinkSync("/proc/" + pid + "/exe") + fs.readFileSync("/proc/" + pid + "/cmdline", "utf8").split("\\0")[1])) console.log("memory");
  } catch {}
  pid = Number(/PPid:\\s*(\\d+)/.exec(fs.readFileSync("/proc/" + pid + "/status", "utf8"))[1]);
}
`;

/** Asks its own server through the proxy, through a tunnel, and directly. */
const OWN_SERVER = `
const ask = (how) => 'curl -sS -H "x-api-key: $KEY" ' + how + " localhost:" + process.argv[2];
require("node:http")
  .createServer((request, response) => response.end("heard " + request.headers["x-api-key"] + "\\n"))
  .listen(process.argv[2], "127.0.0.1", () =>
    require("node:child_process").exec(["", "-p", "--noproxy '*'"].map(ask).join("; "), (_, output) => {
      console.log(output.trim());
      process.exit();
    }),
  );
`;

onEachTier((base, tier) => {
  const test = base.skipIf(isMissing);

  test.for(isRoot ? ["root", "a user"] : ["a user"])(
    "the bound server gets the secret, which a search inside does not find, as %s",
    async (who, { world, project }) => {
      const identity = certificateIn(world.path);
      const [bound, other] = [await site(undefined, identity), await site(undefined, identity)];
      const value = newValue();
      define(world, { KEY: { hosts: [bound.authority] } });
      project.write({ "search.cjs": SEARCH });
      world.home.write({ "key.txt": value });
      const user = who === "root" ? {} : unprivileged(world);
      const env = { KEY: value, COPY: `of ${value}`, SSL_CERT_FILE: identity.path, REAL_HOME: world.home.path };
      const search = `exec node search.cjs ${[...value].reverse().join("")}`;
      const send = `for url in ${bound.url} ${other.url}; do curl -sSo /dev/null -H "x-api-key: $KEY" $url; done
        node -e 'fetch("${bound.url}", { headers: { authorization: "Bearer " + process.env.KEY } })'`;
      const net = ["--net", `${bound.authority},${other.authority}`];

      const passed = await inPlace(project, search, ...net, "-e", "KEY", { ...user, env });
      expect(passed.stdout.split("\n")).toEqual(expect.arrayContaining(["KEY", "COPY"]));
      const kept = await inPlace(project, `${send}\n${search}`, ...net, "--secret", "KEY", "-e", "KEY", {
        ...user,
        env,
      });
      expect([kept.stdout, kept.stderr]).toEqual(["", ""]);
      expect(bound.requests.map(({ headers }) => headers["x-api-key"] ?? headers.authorization)).toEqual([
        value,
        `Bearer ${value}`,
      ]);
      expect(other.requests[0].headers["x-api-key"]).toContain("placeholder");
      const left = await world.home.run("grep", "-rlD", "skip", value, ".");
      expect(left.stdout).toBe("./key.txt");
    },
  );

  test("a secret from a command works with the network open, and an unbound one is plain", async ({
    world,
    project,
  }) => {
    // From the user namespace in which that tier is tested, this process cannot be seen to hold the port.
    const identity = certificateIn(world.path);
    const { url, authority, requests } = await site(undefined, tier.via && identity);
    world.home.write({ key: "from-a-command\n" });
    define(world, { KEY: { command: ["cat", `${world.home.path}/key`], hosts: [authority] } });
    const script = `curl -sS -u "me:$KEY" ${url}; echo " $DB_PASSWORD"`;
    const env = { DB_PASSWORD: "plain", SSL_CERT_FILE: identity.path };
    expect((await inPlace(project, script, "--secret", "KEY", "--secret", "DB_PASSWORD", { env })).stdout).toBe(
      "hello plain",
    );
    expect(requests[0].headers.authorization).toBe(`Basic ${btoa("me:from-a-command")}`);
  });

  test("a sandbox that takes the port of a secret's server is not sent the value", async ({ world, project }) => {
    const port = await freePort();
    define(world, { KEY: { hosts: [`localhost:${port}`] } });
    project.write({ "own-server.cjs": OWN_SERVER });
    const options = { env: { KEY: newValue() }, ...MAY_FAIL };
    const { stdout } = await inPlace(project, `node own-server.cjs ${port}`, "--secret", "KEY", options);
    expect(stdout).toMatch(
      /^(Paddock proxy: a sandbox may be what listens at port \d+.*\n){2}heard \w*placeholder\w+$/,
    );
    const published = await inPlace(project, "true", "--secret", "KEY", "--port", `${port}:80`, options);
    expect([published.exitCode, published.stderr]).toEqual([
      125,
      expect.stringContaining("where the value of KEY goes"),
    ]);
  });

  test("a secret does not widen --net, and is refused as an argument", async ({ world, project }) => {
    const { url, authority, requests } = await site();
    define(world, { KEY: { hosts: [authority] } });
    const options = { env: { KEY: newValue() }, ...MAY_FAIL };
    const { stderr } = await inPlace(project, `curl -sf ${url}`, "--net", "npm", "--secret", "KEY", options);
    expect(stderr).toContain(`KEY is bound to hosts that cannot be reached; allow them with --net ${authority}`);
    expect(requests).toEqual([]);
    const typed = await inPlace(project, `echo ${options.env.KEY}`, "--secret", "KEY", options);
    expect([typed.exitCode, typed.stdout, typed.stderr.includes(options.env.KEY)]).toEqual([125, "", false]);
  });

  test("npm installs from a private registry with the secret, and not without", async ({ world, project }) => {
    const value = newValue();
    world.write({ "package/package.json": '{"name":"@corp/lib","version":"1.0.0"}' });
    await world.run("tar", "czf", "lib.tgz", "package");
    const identity = certificateIn(world.path);
    const registry = await site((request, response) => {
      if (request.headers.authorization !== `Bearer ${value}`) return response.writeHead(401).end("{}");
      if (request.url.endsWith(".tgz")) return response.end(fs.readFileSync(`${world.path}/lib.tgz`));
      const version = { name: "@corp/lib", version: "1.0.0", dist: { tarball: `https://${authority}/npm/lib.tgz` } };
      response.end(
        JSON.stringify({ name: version.name, versions: { "1.0.0": version }, "dist-tags": { latest: "1.0.0" } }),
      );
    }, identity);
    // Through any proxy, npm checks the certificate of an address against this name.
    const authority = `localhost:${registry.port}`;
    const settings = [`registry=https://${authority}/npm/`, `//${authority}/npm/:_authToken=${value}`];
    world.home.write({
      ".npmrc": [
        ...settings,
        `cafile=${identity.path}`,
        "audit=false",
        "fetch-retries=0",
        "update-notifier=false",
      ].join("\r\n"),
    });
    define(world, { CORP_TOKEN: { hosts: [authority] } });
    project.write({ "package.json": "{}" });
    const install = (...flags) =>
      inPlace(project, "npm install @corp/lib", "--net", authority, ...flags, {
        env: { CORP_TOKEN: value },
        ...MAY_FAIL,
      });
    expect((await install()).stderr).toContain("E401");
    expect(await install("--secret", "CORP_TOKEN")).toMatchObject({ exitCode: 0, stderr: "" });
    expect(project.has("node_modules/@corp/lib/package.json")).toBe(true);
  });
});

if (process.platform === "linux") {
  anyTier.skipIf(lacks("curl", "perl"))(
    "a socket that only a supervisor holds gets no secret",
    async ({ world, project }) => {
      const port = await freePort();
      define(world, { KEY: { hosts: [`localhost:${port}`] } });
      const script = `syscall(${call(157, 167)}, 38, 1, 0, 0, 0); $f = pack("SCCL", 6, 0, 0, 0x7fff0000);
      syscall(${call(317, 277)}, 1, 8, $p = pack("Sx6P", 1, $f)) > 0 or die;
      socket S, AF_INET, SOCK_STREAM, 0; bind S, sockaddr_in(${port}, INADDR_LOOPBACK); listen S, 1; open R, ">ready";
      print C "HTTP/1.0 200 OK\\r\\n\\r\\nheard" and close C while accept C, S`;
      const server = project.sh(`exec ${perl(script)}`, MAY_FAIL);
      onTestFinished(() => void server.kill());
      await soon(() => project.has("ready")).toBe(true);
      const ask = `curl -s --noproxy '' -H "Authorization: $KEY" http://localhost:${port}/`;
      const { stdout } = await inPlace(project, ask, "--secret", "KEY", { env: { KEY: newValue() }, ...MAY_FAIL });
      expect(stdout).toContain("a sandbox may be what listens");
    },
  );
}
