// Every Node in a run with a proxy loads this first. Before 22.21 and 24, Node's fetch ignores the proxy variables.
import type { Socket } from "node:net";

interface Origin {
  hostname: string;
  protocol: string;
  port: string;
  servername?: string;
}
type Connected = (error: Error | null, socket?: Socket) => void;
type Dispatcher = { constructor: new (options: { connect(origin: Origin, done: Connected): void }) => unknown };

const DISPATCHER = Symbol.for("undici.globalDispatcher.1");
const { HTTPS_PROXY, NO_PROXY = "" } = process.env;

function tunnel(proxy: URL, path: string): Promise<Socket> {
  const { request }: typeof import("node:http") = require("node:http");
  const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString("base64");
  const headers = { host: path, "proxy-authorization": `Basic ${login}` };
  return new Promise((resolve, reject) => {
    request({ host: proxy.hostname, port: proxy.port, method: "CONNECT", path, headers, agent: false })
      .on("error", reject)
      .on("connect", ({ statusCode, statusMessage }, socket) => {
        if (statusCode === 200) return resolve(socket);
        socket.destroy();
        reject(new Error(`the proxy answered ${statusCode} ${statusMessage} for ${path}`));
      })
      .end();
  });
}

async function open(proxy: URL, { hostname, protocol, port: given, servername }: Origin): Promise<Socket> {
  const { once }: typeof import("node:events") = require("node:events");
  const net: typeof import("node:net") = require("node:net");
  const port = Number(given || (protocol === "https:" ? 443 : 80));
  const authority = `${net.isIPv6(hostname) ? `[${hostname}]` : hostname}:${port}`;
  const isDirect = NO_PROXY.split(",").includes(hostname);
  const socket = isDirect ? net.connect(port, hostname) : await tunnel(proxy, authority);
  if (isDirect) await once(socket, "connect");
  socket.setNoDelay();
  if (protocol !== "https:") return socket;
  const tls: typeof import("node:tls") = require("node:tls");
  const secure = tls.connect({ socket, host: hostname, servername: net.isIP(hostname) ? "" : servername || hostname });
  await once(secure, "secureConnect");
  return secure;
}

function useProxy(proxy: URL): void {
  // The first use of this class loads Node's client, which then sets its default dispatcher.
  Response.error();
  const current: Dispatcher | undefined = Reflect.get(globalThis, DISPATCHER);
  // Any other kind is the choice of the program, or of a newer Node.
  if (current?.constructor.name !== "Agent") return;
  const connect = (origin: Origin, done: Connected) => open(proxy, origin).then((socket) => done(null, socket), done);
  Reflect.set(globalThis, DISPATCHER, new current.constructor({ connect }));
}

// Loading the client takes as long as Node's start, so it waits for the first call.
if (HTTPS_PROXY && typeof fetch === "function") {
  const plainFetch = fetch;
  let isReady = false;
  globalThis.fetch = function fetch(...args) {
    if (!isReady) useProxy(new URL(HTTPS_PROXY));
    isReady = true;
    return plainFetch(...args);
  };
}
