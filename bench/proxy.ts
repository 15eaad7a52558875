// The proxy beside srt's, each alone in its process, between curl and a web server on loopback.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { root } from "../scripts/commands.ts";
import { npmPeer } from "./downloads.ts";
import { race } from "./race.ts";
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
      runs: 5,
    });
  }
} finally {
  sh(scratch, 'kill "$@" || true', ...started);
}
