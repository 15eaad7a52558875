import { createSocket } from "node:dgram";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished } from "vitest";
import { inPlace, MAY_FAIL, onEachTier } from "../confine/each-tier.ts";
import { lacks } from "../fixtures/needs.ts";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { test as anyTier, checkout } from "../fixtures/world.ts";
import { listening, site } from "../proxy/servers.ts";
import { answering, configure, hostBrowser, notingBrowser, QUIET_CHROMIUM, startDesktop, until } from "./user.ts";

const library = (name) => fs.realpathSync(join(checkout, "packages/bridges/node_modules", name));
const runsOf = (world) => fs.readdirSync(join(world.home.path, ".local/state/confine/bridges/runs"));

/** A server that the run has no leave to reach, by TCP or by UDP, and a page's script that tries both by WebRTC. */
async function stranger() {
  const seen = { contacts: 0, packets: 0 };
  const server = createServer((_, response) => response.end()).on("connection", () => seen.contacts++);
  const port = await listening(server);
  const udp = createSocket("udp4").on("message", () => seen.packets++);
  await once(udp.bind(0, "127.0.0.1"), "listening");
  onTestFinished(() => void udp.close());
  const urls = [`stun:127.0.0.1:${udp.address().port}`, `turn:127.0.0.1:${port}?transport=tcp`];
  const webRtc = `new Promise((done) => {
    const peer = new RTCPeerConnection({ iceServers: [{ urls: ${JSON.stringify(urls)}, username: "u", credential: "c" }] });
    peer.onicecandidate = ({ candidate }) => candidate || done();
    peer.createDataChannel("out");
    peer.setLocalDescription();
    setTimeout(done, 2000);
  })`;
  return Object.assign(seen, { url: `http://127.0.0.1:${port}/`, webRtc });
}

const isMissing = lacks("chromium");

describe.skipIf(isMissing)("browser", () => {
  onEachTier((test) => {
    test("Playwright drives it to the sandbox's server and the listed host, and to no file and no other host", async ({
      world,
      project,
    }) => {
      const [listed, other] = [await site((_, response) => response.end("listed")), await stranger()];
      world.home.write({ secret: "the host's own" });
      fs.cpSync(library("playwright-core"), join(project.path, "node_modules/playwright-core"), { recursive: true });
      project.write({
        "drive.cjs": `const { chromium } = require("playwright-core");
        const server = require("http").createServer((_, response) => response.setHeader("content-type", "text/html")
          .end("<button onclick='this.innerText = 6 * 7'>go</button><a download=planted href='data:,x'>save</a>"));
        server.listen(0, "127.0.0.1", async () => {
          const connect = () => chromium.connectOverCDP(process.env.PADDOCK_BROWSER, { timeout: 0 });
          const browser = await connect();
          const page = await browser.contexts()[0].newPage();
          await page.goto("http://localhost:" + server.address().port);
          await page.click("button");
          console.log((await page.screenshot()).toString("latin1", 1, 4));
          await (await browser.newBrowserCDPSession()).send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath: "${world.home.path}" });
          await page.click("a");
          console.log((await page.evaluate(() => "x".repeat(2e7))).length);
          await page.evaluate(${JSON.stringify(other.webRtc)});
          console.log(await (await connect()).contexts()[0].pages().find((each) => each.url() === page.url()).innerText("button"));
          const direct = await browser.newContext({ proxy: { server: "direct://", bypass: "*" } });
          for (const [context, url] of [[browser, "${listed.url}"], [browser, "${other.url}"], [direct, "${other.url}"], [browser, "file://${world.home.path}/secret"], [browser, "file:///etc/passwd"]]) {
            const tab = await context.newPage();
            console.log(await tab.goto(url).then(() => tab.innerText("body"), () => "closed"));
          }
          process.exit();
        });`,
      });
      const { stdout } = await inPlace(
        project,
        "node drive.cjs",
        "--allow",
        "browser",
        "--net",
        listed.authority,
        unprivileged(world),
      );
      expect(stdout.split("\n")).toEqual(["PNG", "20000000", "42", "listed", "closed", "closed", "closed", "closed"]);
      expect([other.contacts + other.packets, world.home.has("planted"), runsOf(world)]).toEqual([0, false, []]);
      await until(
        async () => !(await world.run("ps", "-ewwo", "args")).stdout.includes(`--user-data-dir=${world.path}`),
      );
    });
  });

  anyTier(
    "strangers, and malformed, oversized or surplus clients are turned away, and a closed browser starts anew",
    async ({ project }) => {
      project.write({
        "clients.cjs": `const WebSocket = require(${JSON.stringify(library("ws"))}), { once } = require("events"), url = process.env.PADDOCK_BROWSER;
      const open = async (address = url, options) => { const socket = new WebSocket(address, options); await once(socket, "open"); return socket.on("error", () => {}); };
      const outcome = (opening) => opening.then(() => "in", () => "out");
      const closing = async (text) => { const socket = await open(); socket.send(text); return (await once(socket, "close"))[0]; };
      (async () => {
        require("net").connect(new URL(url).port, "127.0.0.1").write("GET /");
        console.log(await outcome(open(new URL("/devtools/browser", url))), await outcome(open(url, { origin: "http://a.test" })));
        console.log(await closing("{"), await closing('{"id": 1}'), await closing("x".repeat(2 ** 25 + 1)), await closing('{"id": 1, "method": "Browser.close"}'));
        const { webSocketDebuggerUrl } = await (await fetch(url.replace("ws", "http") + "/json/version/")).json();
        const socket = await open(webSocketDebuggerUrl);
        let replies = 0;
        for (let id = 0; id < 500; id++) socket.send(JSON.stringify({ id, method: "Browser.getVersion" }));
        await new Promise((done) => socket.on("message", (data) => JSON.parse(data).result.product && ++replies === 500 && done()));
        console.log((await Promise.all(Array.from({ length: 12 }, () => outcome(open())))).includes("out"));
        process.exit();
      })()`,
      });
      const { stdout } = await inPlace(
        project,
        "node clients.cjs",
        "--allow",
        "browser",
        "--net",
        "none",
        "-r",
        dirname(library("ws")),
      );
      expect(stdout).toBe("out out\n1007 1007 1009 1011\ntrue");
    },
  );
});

describe.skipIf(isMissing || lacks("Xvfb", "xdotool"))("view", () => {
  anyTier(
    "a page runs in a window of the host, with no origin and no way to any server",
    async ({ world, project }) => {
      await startDesktop(world);
      const other = await stranger();
      configure(world, {
        ask: { dialog: "none" },
        view: { program: ["chromium", "--enable-logging=stderr", "--disable-gpu", "--no-sandbox"] },
      });
      project.write({
        "report.html": `<link rel=preconnect href=${other.url}><img src=${other.url}><iframe src=${other.url}></iframe><script>(async () => {
        await fetch("${other.url}").catch(() => {});
        try { await ${other.webRtc} } catch {}
        try { open("${other.url}"); top.location = "${other.url}" } catch {}
        location = "${other.url}";
        console.log("ran as " + origin);
      })()</script>`,
      });
      const script = "xdg-open report.html; until [ -e done ]; do sleep 0.05; done";
      const run = answering(world, ["yes"], inPlace(project, script, "--allow", "view", "--net", "none"));
      const log = ".local/state/confine/bridges/log";
      await until(() => world.home.has(log) && world.home.read(log).includes("ran as null"));
      await world.run("xdotool", "search", "--sync", "--name", "A page from the sandbox");
      project.write({ done: "" });
      expect((await run).asked).toMatchObject([{ quoted: ["report.html"] }]);
      expect([other.contacts + other.packets, runsOf(world)]).toEqual([0, []]);

      const unguarded = world.sh(
        `exec chromium ${QUIET_CHROMIUM} --remote-debugging-pipe ${project.path}/report.html 3<&0 4>&1`,
        { stdio: "pipe", reject: false },
      );
      await until(() => other.contacts > 0 && other.packets > 0).finally(() => unguarded.stdin.end());
      await unguarded;
    },
  );
});

anyTier(
  "a page is not shown after a no, without an answer, past 32 MiB, or by the user's browser under --net",
  async ({ world, project }) => {
    const opened = notingBrowser(world);
    const show = (script, ...args) => inPlace(project, script, "--allow", "view", ...args, MAY_FAIL);
    expect((await answering(world, ["no"], show("paddock-view README.md"))).stderr).toContain("the user refused");
    expect((await show("paddock-view README.md", "--net", "none")).stderr).toContain("needs a desktop and Chromium");
    configure(world, { ask: { wait: "0.1s" } });
    expect((await show("paddock-view README.md")).stderr).toMatch(/gave no answer/);
    expect((await show("head -c 33554433 /dev/zero | paddock-view")).stderr).toContain("more than 32 MiB");
    expect(opened()).toEqual([]);
  },
);

anyTier.skipIf(lacks("curl"))(
  "with an open network and no Chromium, the user's browser gets the page in a closed frame",
  async ({ world, project }) => {
    configure(world, { view: { ask: false } });
    hostBrowser(
      world,
      `cd ${world.path}; curl -si "$1" > frame; curl -si "$(sed -n 's/.* src="\\([^"]*\\)".*/\\1/p' frame)" > page`,
    );
    await inPlace(project, "paddock-view README.md", "--allow", "view");
    await until(() => world.read("page").includes("# proj"));
    expect(world.read("frame")).toContain('<iframe sandbox="allow-scripts"');
    expect(world.read("page")).toContain("content-security-policy: sandbox allow-scripts; default-src 'unsafe-inline'");
  },
);
