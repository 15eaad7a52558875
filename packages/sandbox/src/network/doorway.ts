import type { ListenOptions, Server, Socket } from "node:net";
import { connectionLimit, hasCode } from "@paddock/sys";
import type { Inside, Wiring } from "../wiring.ts";

// It takes a twentieth of a start to load, and a plain run goes without.
export const net = (): typeof import("node:net") => require("node:net");

/** How long a reader on the host may take for the last that the command sent. */
const DRAIN_MS = 2000;

export const STREAMING = { allowHalfOpen: true, noDelay: true };
export type LoopbackHost = "127.0.0.1" | "::1";

/** The loopback that a run's servers listen on. */
export interface Loopback {
  /** Whether it is the host's own. */
  isShared: boolean;
  connect(port: number, host: LoopbackHost): Promise<Socket>;
  /** Lets the host's programs connect to a port of a shared loopback. Returns the way to stop. */
  admit?(port: number): () => void;
  divert?: Inside["divert"];
}

const connectOnHost: Loopback["connect"] = (port, host) =>
  new Promise((resolve, reject) => {
    const socket: Socket = net().connect({ port, host, ...STREAMING }, () => resolve(socket));
    socket.on("error", reject);
  });

export const HOSTS_LOOPBACK: Loopback = { isShared: true, connect: connectOnHost };

/** All the connections and listening sockets that confine holds for a run. */
export class Doorway implements Inside {
  private readonly held = new Set<Server | Socket>();
  /** Each ends when all that came from inside on a relay has been passed on. */
  private readonly deliveries = new Set<Promise<unknown>>();
  private arrivals = 0;
  private isClosed = false;

  constructor(private readonly loopback: Loopback) {}

  get sharesLoopback(): boolean {
    return this.loopback.isShared;
  }

  get divert(): Inside["divert"] {
    return this.loopback.divert;
  }

  async open({ beforeStart = [] }: Wiring): Promise<void> {
    for (const hook of beforeStart) await hook(this);
  }

  async connect(port: number): Promise<Socket> {
    const { connect } = this.loopback;
    return this.hold(await connect(port, "127.0.0.1").catch(() => connect(port, "::1")));
  }

  async publish(port: number, hostPort = port): Promise<() => void> {
    if (this.loopback.isShared && hostPort === port) return this.loopback.admit?.(port) ?? (() => {});
    const listenOn = (host: LoopbackHost) =>
      this.listen({ port: hostPort, host }, (socket) => this.relay(this.connect(port), socket));
    const servers = [await listenOn("127.0.0.1")];
    const stop = () => {
      for (const server of servers) server.close();
    };
    try {
      // A browser may take `localhost` for either.
      servers.push(await listenOn("::1"));
    } catch (error) {
      if (hasCode(error, "EADDRNOTAVAIL", "EAFNOSUPPORT")) return stop;
      stop();
      throw error;
    }
    return stop;
  }

  /** Serves a socket that is bound inside, as if it were this port of the host. */
  async leadOut(fd: number, port: number, taker?: (socket: Socket) => void): Promise<void> {
    const reach = async () => this.hold(await connectOnHost(port, "127.0.0.1"));
    await this.listen({ fd }, taker ?? ((socket) => this.relay(socket, reach())));
  }

  /** For when the run is over. A command may send and end at once, before its connection is even accepted. */
  async close(): Promise<void> {
    const deadline = Date.now() + DRAIN_MS;
    for (let seen = -1; this.held.size > 0 && seen !== this.arrivals && Date.now() < deadline; ) {
      seen = this.arrivals;
      await new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
    }
    if (this.deliveries.size > 0) {
      await new Promise((resolve) => {
        const timer = setTimeout(resolve, deadline - Date.now());
        Promise.all(this.deliveries).then(() => resolve(clearTimeout(timer)));
      });
    }
    this.isClosed = true;
    for (const thing of this.held) this.release(thing);
  }

  private release(thing: Server | Socket): void {
    if ("destroy" in thing) thing.destroy();
    else thing.close();
  }

  private hold<Thing extends Server | Socket>(thing: Thing): Thing {
    // A peer that goes away is no fault of confine's.
    thing.on("error", () => {});
    thing.on("close", () => this.held.delete(thing));
    this.held.add(thing);
    if (this.isClosed) this.release(thing);
    return thing;
  }

  private listen(where: ListenOptions | { fd: number }, take: (socket: Socket) => void): Promise<Server> {
    const most = connectionLimit();
    const server = net().createServer(STREAMING, (socket) => {
      if (this.held.size >= most) return void socket.destroy();
      this.arrivals++;
      take(this.hold(socket));
    });
    return new Promise((resolve, reject) => server.on("error", reject).listen(where, () => resolve(this.hold(server))));
  }

  private relay(...ends: [inner: Socket | Promise<Socket>, outer: Socket | Promise<Socket>]): void {
    const join = (from: Socket, to: Socket) => from.on("error", () => to.destroy()).pipe(to);
    const delivery = Promise.allSettled(ends).then((results) => {
      const [inner, outer] = results.map((result) => (result.status === "fulfilled" ? result.value : undefined));
      if (!inner || !outer || inner.destroyed || outer.destroyed) return [inner?.destroy(), outer?.destroy()];
      join(outer, inner);
      return new Promise((resolve) => join(inner, outer).on("finish", resolve).on("close", resolve));
    });
    this.deliveries.add(delivery);
    delivery.then(() => this.deliveries.delete(delivery));
  }
}
