import type { Socket as Datagrams } from "node:dgram";
import { once } from "node:events";
import type { AddressInfo, ListenOptions, Server, Socket } from "node:net";
import { net } from "../network/doorway.ts";

const LEFTOVER_WAIT_MS = 3000;

/** Servers for a trial of the promises to aim at. They say nothing, and hold each connection for as long as it lasts. */
export class TrialServers {
  private readonly servers: (Server | Datagrams)[] = [];
  private readonly connections = new Set<Socket>();

  async listenAt(where: ListenOptions): Promise<Server> {
    const server = net().createServer((socket) => {
      this.connections.add(socket);
      socket.on("close", () => this.connections.delete(socket));
      socket.on("error", () => {}).resume();
    });
    this.servers.push(server);
    await once(server.listen(where), "listening");
    return server;
  }

  /** Listens on a free port of 127.0.0.1. */
  async port(): Promise<number> {
    return ((await this.listenAt({ port: 0, host: "127.0.0.1" })).address() as AddressInfo).port;
  }

  /** Sends back each datagram that comes to a free port of 127.0.0.1. */
  async echoPort(): Promise<number> {
    const echo = (require("node:dgram") as typeof import("node:dgram")).createSocket("udp4");
    this.servers.push(echo.on("message", (text, from) => echo.send(text, from.port, from.address)));
    await once(echo.bind(0, "127.0.0.1"), "listening");
    return echo.address().port;
  }

  /** Whether a connection outlasts the time that its end would need, and so shows a process that is still there. */
  async isAnyoneLeft(): Promise<boolean> {
    const signal = AbortSignal.timeout(LEFTOVER_WAIT_MS);
    await Promise.allSettled([...this.connections].map((socket) => once(socket, "close", { signal })));
    return this.connections.size > 0;
  }

  close(): void {
    for (const server of this.servers) server.close();
    for (const connection of this.connections) connection.destroy();
  }
}
