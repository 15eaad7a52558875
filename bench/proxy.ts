// The proxy beside srt's, each alone in its process, between curl and a web server on loopback.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { root } from "../scripts/commands.ts";
import { npmPeer } from "./downloads.ts";
import { costOf, growth, race } from "./race.ts";
import { scratch, sh } from "./shell.ts";

const SERVER = `
const block = Buffer.alloc(2 ** 20, "x");
const server = require("node:http").createServer((request, response) => request.resume().on("end", () => {
  const megabytes = Number(request.url.slice(1)) || 0;
  if (megabytes === 0) return response.end("hello");
  response.setHeader("content-length", megabytes * block.length);
  require("node:stream").Readable.from(Array(megabytes).fill(block)).pipe(response);
}));
server.listen(0, "127.0.0.1", () => console.log("http://127.0.0.1:" + server.address().port));`;

const OURS = `
import { createProxy, parseHosts } from "./packages/proxy/src/index.ts";
const proxy = createProxy({ reach: parseHosts("127.0.0.1"), token: true });
proxy.listen().then((port) => console.log(proxy.url(port)));`;

const SRT = `
import(${JSON.stringify(join(npmPeer("@anthropic-ai/sandbox-runtime"), "../@anthropic-ai/sandbox-runtime/dist/index.js"))})
  .then(async ({ SandboxManager: srt }) => {
    const filesystem = { denyRead: [], allowWrite: [], denyWrite: [] };
    await srt.initialize({ network: { allowedDomains: ["127.0.0.1"], deniedDomains: [] }, filesystem });
    process.on("SIGTERM", () => srt.reset().then(() => process.exit()));
    console.log("http://srt:" + srt.getProxyAuthToken() + "@127.0.0.1:" + srt.getProxyPort());
    setInterval(() => {}, 1000);
  });`;

/** Asks for this many tunnels at once through a run's proxy, and keeps each until all are answered. */
const CROWD = `
const [count, target] = process.argv.slice(2);
const { port, username, password } = new URL(process.env.HTTP_PROXY);
const head = "CONNECT " + target + " HTTP/1.1\\r\\nProxy-Authorization: Basic " + btoa(username + ":" + password) + "\\r\\n\\r\\n";
let [asked, answered] = [0, 0];
function ask() {
  if (asked++ >= count) return;
  require("node:net").connect(port, "127.0.0.1").once("data", (reply) => {
    if (!reply.includes(" 200 ")) process.exit(1);
    if (++answered >= count) process.exit();
    ask();
  }).write(head);
}
for (let lane = 0; lane < 50; lane++) ask();`;

/** How a run grows with its list of hosts, and with the tunnels that it holds. */
function scale(site: string): void {
  const folder = join(scratch, "crowd");
  mkdirSync(folder);
  writeFileSync(join(folder, "crowd.cjs"), CROWD);
  function cost(hosts: number, tunnels: number) {
    const list = Array.from({ length: hosts }, (_, at) => `h${at}.test,`).join("");
    return costOf(folder, `confine -d . --net ${list}127.0.0.1 node crowd.cjs ${tunnels} ${new URL(site).host}`);
  }
  growth("proxy: 400 tunnels with a list of 9,000 hosts", cost(900, 400), cost(9000, 400));
  growth("proxy: 2,400 tunnels held at once", cost(0, 240), cost(0, 2400));
}

const started: string[] = [];

/** Starts a script, and gives the URL that it prints. */
function start(name: string, script: string): string {
  writeFileSync(join(scratch, `${name}.cjs`), script);
  const modules = join(root, "packages/sys/node_modules");
  started.push(sh(scratch, 'NODE_PATH=$2 node "$1.cjs" >"$1.url" 2>"$1.log" & echo $!', name, modules));
  return sh(scratch, 'timeout 60 sh -c \'until grep . "$0.url"; do sleep 0.1; done\' "$1"', name);
}

const stdin = { contents: OURS, resolveDir: root };
const bundle = buildSync({ stdin, bundle: true, platform: "node", external: ["koffi"], write: false });

try {
  const site = start("site", SERVER);
  const ours = start("ours", bundle.outputFiles[0]?.text ?? "");
  const srt = start("srt", SRT);
  sh(scratch, "truncate -s 500M upload");
  const fresh = `-H 'Connection: close' '${site}/?[1-500]'`;
  const jobs: [job: string, scheme: string, args: string][] = [
    ["500 MB down a tunnel", "http", `-p ${site}/500`],
    ["500 MB up a tunnel", "http", `-p -T upload ${site}/up`],
    ["500 MB down by plain HTTP", "http", `${site}/500`],
    ["500 tunnels in turn", "http", `-p ${fresh}`],
    ["500 SOCKS tunnels in turn", "socks5h", fresh],
    ["500 tunnels, 50 at a time", "http", `-p -Z --parallel-immediate ${fresh}`],
    ["2,000 requests in one tunnel", "http", `-p '${site}/?[1-2000]'`],
    ["2,000 plain requests", "http", `'${site}/?[1-2000]'`],
  ];
  for (const [job, scheme, args] of jobs) {
    const through = (url: string) => `curl -fsS --fail-early -x ${url.replace("http", scheme)} ${args}`;
    race({
      job: `proxy: ${job}`,
      cwd: scratch,
      ours: { name: "confine", script: through(ours) },
      peers: [
        { name: "srt", script: through(srt), target: 2 },
        { name: "no proxy", script: `curl -fsS --fail-early --noproxy '*' ${args}` },
      ],
      runs: 3,
    });
  }
  scale(site);
} finally {
  sh(scratch, 'kill "$@" || true', ...started);
}
