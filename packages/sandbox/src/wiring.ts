import type { Socket } from "node:net";

/** The way from confine to the servers of a run, on any tier and with any network. */
export interface Inside {
  /** Whether those servers hold their ports on the host's own loopback. */
  readonly sharesLoopback: boolean;
  /**
   * Where they do and the network is narrowed: gives `take` the host's connections to a server, which would be hung up
   * on. Returns the way to stop.
   */
  divert?: ((port: number, take: (socket: Socket) => void) => () => void) | undefined;
  /** Connects to a server that listens on 127.0.0.1, on ::1 or on all addresses. */
  connect(port: number): Promise<Socket>;
  /**
   * Makes a port reachable on the host's loopback, until the run ends or the returned function is called. Its
   * server may start later. Rejects with EADDRINUSE where the host's port is taken.
   */
  publish(port: number, hostPort?: number): Promise<() => void>;
}

/** What ties a run to confine's own process, beside the policy. */
export interface Wiring {
  /**
   * For those of the policy's `hostPorts` on which confine itself listens. A tier that holds the command's
   * connections gives them to these, and so saves a relay.
   */
  takers?: ReadonlyMap<number, (socket: Socket) => void>;
  /** Each is awaited before the command starts, and may keep `inside` for as long as the run lasts. */
  beforeStart?: readonly ((inside: Inside) => unknown)[];
}
