import { describe, expect, onTestFinished } from "vitest";
import { freePort, greeting, serve } from "../fixtures/loopback.ts";
import { lacks } from "../fixtures/needs.ts";
import { test as anywhere } from "../fixtures/world.ts";
import { certificateIn, site } from "../proxy/servers.ts";
import { inPlace, MAY_FAIL, onEachTier } from "./each-tier.ts";

const isMissing = lacks("curl", "openssl");
const fetches = (url: string) =>
  `node -e 'fetch("${url}").then((reply) => reply.text(), () => "failed").then(console.log)'`;

onEachTier((base, tier) => {
  const test = base.skipIf(isMissing);

  // A range this wide is served by the proxy alone.
  const around = (port: number) => `127.0.0.1:${port}-${port + 200}`;

  test("a listed host is reached through the proxy, and in no other way", async ({ world, project }) => {
    const identity = certificateIn(world.path);
    const [plain, secure] = [await site(), await site(undefined, identity)];
    const script = `curl -sS ${plain.url}; curl -sS ${secure.url}; curl -sS -x "socks5h\${HTTPS_PROXY#http}" ${plain.url}
      echo; ${fetches(plain.url)}; ${fetches(secure.url)}; curl -s --noproxy '*' ${plain.url} || echo closed`;
    const env = { CURL_CA_BUNDLE: identity.path, NODE_EXTRA_CA_CERTS: identity.path };
    const { stdout } = await inPlace(project, script, "--net", `${around(plain.port)},${around(secure.port)}`, { env });
    expect(stdout).toBe("hellohellohello\nhello\nhello\nclosed");
    expect((await inPlace(project, `curl -s --noproxy '*' ${plain.url}`)).stdout).toBe("hello");
  });

  test("refused hosts are summed up, and the advice works", async ({ project }) => {
    const { url, authority, requests } = await site();
    const script = `for time in 1 2; do curl -sf --noproxy '' ${url} || echo refused; done; exit 3`;
    const { stdout, stderr, exitCode } = await inPlace(project, script, "--net", "npm", MAY_FAIL);
    expect([stdout, exitCode, requests.length]).toEqual(["refused\nrefused", 3, 0]);
    expect(stderr).toMatch(new RegExp(`refused 1 host\n +${authority} .*\\(2 times\\)\n`));
    const [, advice] = /add --net (\S+)/.exec(stderr);
    const again = await inPlace(project, script, "--net", "npm", "--net", advice, MAY_FAIL);
    expect([again.stdout, again.stderr]).toEqual(["hellohello", ""]);
  });

  test("git finds the proxy even where the user's settings name another", async ({ world, project }) => {
    const [listed, other] = [await site(), await site()];
    await project.run("git", "config", "--file", `${world.home.path}/.gitconfig`, "http.proxy", other.url);
    await inPlace(project, `git ls-remote ${listed.url}/repo`, "--net", around(listed.port), MAY_FAIL);
    expect([listed.requests[0]?.url, other.requests]).toEqual([expect.stringContaining("/repo/info/refs"), []]);
  });

  test("--net none starts no proxy", async ({ project }) => {
    expect((await inPlace(project, "env", "--net", "none")).stdout).not.toMatch(/proxy/i);
  });

  test("--port works with the network open and narrowed, and a taken port stops the run", async ({ project }) => {
    const [inner, outer] = [await freePort(), await freePort()];
    const server = `net.createServer((socket) => socket.end("hello", process.exit)).listen(${inner}, "127.0.0.1")`;
    for (const net of ["open", "npm"]) {
      const running = inPlace(project, `node -e '${server}'`, "--net", net, "--port", `${outer}:${inner}`);
      onTestFinished(() => void running.kill());
      await expect.poll(() => greeting(outer), { timeout: 60_000 }).toBe("hello");
      await running;
    }
    const { port } = await serve({ host: "127.0.0.1", port: 0 });
    const taken = await inPlace(project, "touch ran", "--net", "none", "--port", `${port}`, MAY_FAIL);
    expect([taken.exitCode, project.has("ran")]).toEqual([125, false]);
    expect(taken.stderr).toContain(`port ${port} of the host: is in use`);
  });

  if (tier.name === "seatbelt") return;
  test("a flood of connections leaves confine the descriptors that it needs", async ({ project }) => {
    const { port } = await site();
    const flood = `const [port, log] = [process.argv[2], () => fs.appendFileSync("tried", ".")];
      for (let at = 0; at < 150; at++) net.connect(port, "127.0.0.1", log).on("error", log);
      setInterval(() => {}, 1000)`;
    project.write({
      "flood.cjs": `const [fs, net] = [require("fs"), require("net")]; ${flood}`,
      script: `touch tried; proxy=\${HTTPS_PROXY##*:}; for to in $proxy $proxy ${port}; do node flood.cjs $to & done
        until [ $(wc -c < tried) -ge 450 ]; do sleep 0.1; done; sleep 0.5; chmod 600 tried; echo done`,
    });
    const { stdout, stderr } = await project.sh(`ulimit -n 256; confine -d . --net localhost:${port} sh -e script`);
    expect([stdout, stderr]).toEqual(["done", ""]);
  });

  test("a listed port of the host leaves the command's own servers within reach", async ({ project }) => {
    const { url, authority } = await site();
    const own = `node -e 'const server = http.createServer((_, reply) => reply.end("own")).listen(0, "127.0.0.1", () =>
      child_process.exec("curl -s 127.0.0.1:" + server.address().port, (_, out) => process.exit(+(out !== "own"))))'`;
    expect((await inPlace(project, `${own}; curl -s ${url}`, "--net", authority)).stdout).toBe("hello");
  });
});

describe("on any tier", () => {
  const test = anywhere;

  test("a wrong network option is named, and leaves no fork", async ({ world, project }) => {
    const errorOf = async (...args) => (await project.run("confine", ...args, "true", MAY_FAIL)).stderr;
    expect(await errorOf("--net", "agent")).toContain("true is no known agent");
    expect(await errorOf("--net", "nmp")).toContain("no set of hosts has that name");
    expect(await errorOf("--port", "80:http")).toContain("needs PORT or HOST_PORT:PORT");
    expect(await errorOf("--net", "localhost:5432", "--port", "5432")).toContain("is also a port of the host");
    expect(world.home.has("proj.1")).toBe(false);
  });

  test("--why and --explain speak of hosts", async ({ project }) => {
    const say = async (...args) => (await project.run("confine", ...args)).stdout;
    expect(await say("--why", "example.com")).toMatch(/^example.com:443: open\n.*\n.*\.\/example\.com$/);
    expect(await say("--why", "https://pypi.org/simple", "--net", "npm")).toMatch(/closed\n.*\n.*--net pypi$/);
    const asAgent = ["--net", "agent", "--secret", "ANTHROPIC_API_KEY", "--port", "8080:80", "claude"];
    expect(await say("--why", "api.anthropic.com", ...asAgent)).toMatch(/open\n.*--net agent.*ANTHROPIC_API_KEY/s);
    const explained = await say("--explain", ...asAgent);
    expect(explained).toMatch(
      /^network +agent \(.*api\.anthropic\.com.*\nport +80, as localhost:8080.*\nsecret +ANTH/m,
    );
  });
});
