import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import * as net from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createProxy, parseHosts } from "../../packages/proxy/src/index.ts";

/** Listens on loopback until the test ends, and gives the port. */
export async function listening(server: net.Server, host = "127.0.0.1"): Promise<number> {
  const sockets = new Set<net.Socket>();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, host), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** A certificate from OpenSSL that is its own authority, so that the proxy's code has no part in it. */
export function certificateIn(folder: string, names = "DNS:localhost,IP:127.0.0.1") {
  const [key, path] = ["key", "pem"].map((end) => join(folder, `${names.replace(/\W/g, "")}.${end}`));
  const make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test".split(" ");
  execFileSync("openssl", [...make, "-addext", `subjectAltName=${names}`, "-keyout", key, "-out", path], {
    stdio: "ignore",
  });
  return { key: fs.readFileSync(key), cert: fs.readFileSync(path), path };
}

/** A web server that keeps the requests that it gets, each with its `body`. */
export async function site(answer = (_request, response) => response.end("hello"), identity?) {
  const requests = [];
  const server = identity ? https.createServer(identity) : http.createServer();
  server.on("request", async (request, response) => {
    request.body = Buffer.concat(await request.toArray().catch(() => []));
    requests.push(request);
    answer(request, response);
  });
  const port = await listening(server);
  const authority = `127.0.0.1:${port}`;
  return { server, requests, port, authority, url: `${identity ? "https" : "http"}://${authority}` };
}

/** A proxy for the length of the test, which knows nothing of this machine's variables. */
export async function proxyFor(hosts, options = {}) {
  const proxy = createProxy({ reach: parseHosts(hosts), env: {}, ...options });
  onTestFinished(() => proxy.close());
  const port = await proxy.listen();
  return { ...proxy, port, address: proxy.url(port) };
}

/** Sends bytes, and gives all that comes back until the other side closes. */
export async function talk(port: number, ...pieces: (string | Buffer)[]): Promise<string> {
  const socket = net.connect({ host: "127.0.0.1", port, noDelay: true });
  const reply = socket.toArray();
  for (const piece of pieces) {
    socket.write(piece);
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
  return Buffer.concat(await reply).toString("latin1");
}

/** Runs curl through a proxy, whatever its outcome. */
export const curl = (world, proxyUrl: string, ...args) =>
  world.run("curl", "-sS", "--noproxy", "", "-x", proxyUrl, ...args, { reject: false, all: true });
