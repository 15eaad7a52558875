import type { AddressInfo, ListenOptions, Server, Socket } from "node:net";
import type { Duplex } from "node:stream";
import { connectionLimit } from "@paddock/sys";
import { type Context, once } from "./context.ts";
import { showTarget } from "./hosts/target.ts";
import type { ProxyOptions, ProxyServer } from "./options.ts";
import { randomHex } from "./random.ts";
import { Refusals } from "./refusals.ts";
import type { Front } from "./serve/front.ts";
import { readRoots, trustIn } from "./tls/roots.ts";
import { upstreamsOf } from "./upstream.ts";
import { proxyVariables } from "./variables.ts";

/** Counts both sides of each tunnel. */
const MAX_CONNECTIONS = 8192;

/** Makes a proxy. HTTP and TLS load when a client first needs them, so a run that stays offline pays for neither. */
export function createProxy(options: ProxyOptions): ProxyServer {
  const { reach, credentials = [], env = process.env } = options;
  const sockets = new Set<Duplex>();
  const listeners: Server[] = [];
  const most = Math.min(MAX_CONNECTIONS, connectionLimit());
  let front: Promise<Front> | undefined;
  let isClosed = false;

  const context: Context = {
    reach,
    credentials,
    token: options.token ? randomHex(32) : undefined,
    upstreamFor: upstreamsOf(env, options.upstream),
    refusals: new Refusals(),
    roots: once(() => readRoots(env)),
    authority: once(async () => (await import("./tls/authority.ts")).makeAuthority()),
    hold(socket) {
      // Whoever uses a connection learns of its failure when it closes.
      socket.on("error", () => {});
      if (isClosed || sockets.size >= most || socket.destroyed) return socket.destroy();
      sockets.add(socket);
      return socket.once("close", () => sockets.delete(socket));
    },
  };

  function accept(client: Duplex): void {
    if (context.hold(client).destroyed) return;
    client.allowHalfOpen = true;
    (client as Partial<Socket>).setNoDelay?.(true);
    front ??= import("./serve/front.ts").then(({ Front }) => new Front(context));
    front.then((loaded) => loaded.accept(client)).catch(() => client.destroy());
  }

  function listen(place: ListenOptions): Promise<Server> {
    const { createServer }: typeof import("node:net") = require("node:net");
    const server = createServer(accept);
    listeners.push(server);
    return new Promise((resolve, reject) => server.on("error", reject).listen(place, () => resolve(server)));
  }

  const url = (port: number, host = "127.0.0.1"): string =>
    `http://${context.token ? `paddock:${context.token}@` : ""}${showTarget({ host, port })}`;

  const listed = reach === "everything" ? [] : "beyondHost" in reach ? (reach.plus ?? []) : reach;

  return {
    accept,
    url,
    listen: async (port = 0) => ((await listen({ host: "127.0.0.1", port })).address() as AddressInfo).port,
    listenAt: async (path) => void (await listen({ path })),
    variables: (port, host) =>
      proxyVariables(url(port, host), [...listed, ...credentials.flatMap(({ hosts }) => hosts)]),
    async trust(folder) {
      if (credentials.length === 0) return undefined;
      return trustIn(folder, (await context.authority()).certificate, context.roots(), env);
    },
    refusals: () => context.refusals.summary(),
    close() {
      isClosed = true;
      for (const server of listeners) server.close();
      for (const socket of sockets) socket.destroy();
      front?.then((loaded) => loaded.close());
    },
  };
}
