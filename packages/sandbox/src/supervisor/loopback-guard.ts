import type { Socket } from "node:net";
import { SOL_SOCKET } from "../kernel/channel.ts";
import {
  addressFor,
  type Endpoint,
  HOST,
  isIpv4,
  isLoopback,
  ownEndpoint,
  parseAddress,
  tcpKind,
} from "../kernel/inet.ts";
import { close, E, must, syscall } from "../kernel/syscall.ts";
import { type Loopback, net } from "../network/doorway.ts";
import { connected, loopbackAt } from "../network/raw-connect.ts";
import { orRefuse } from "./call.ts";
import { type Destination, tryToConnect } from "./connect.ts";
import { tcpListeners } from "./listening-sockets.ts";

const SO_BINDTODEVICE = 25;
/** Docker redirects this port of a loopback address to its resolver, whoever listens there. */
const DNS = 53;

/** The kernel reads "any address" as one of its own choice. */
const MEANT = { [HOST.any4]: HOST.loopback4, [HOST.any6]: HOST.loopback6 };

const hears = (listener: Endpoint, { host, port }: Endpoint): boolean =>
  listener.port === port && [host, HOST.any6, isIpv4(host) && HOST.any4].includes(listener.host);

/** Keeps a narrowed run and the host apart where they share a network. */
export class LoopbackGuard implements Loopback {
  readonly isShared = true;
  /** The sockets that have begun to listen inside, as /proc names them. */
  readonly listensInside = new Set<string>();
  private readonly published: number[] = [];
  private readonly diverted = new Map<number | undefined, (socket: Socket) => void>();
  /** The ports at both ends of each connection that was made from inside, until it is accepted. */
  private readonly expected = new Set<string>();

  constructor(private readonly hostPorts: readonly number[]) {}

  /** From then on the socket neither sends nor receives on any other interface. Only a capability could undo it. */
  tieToLoopback(socket: number): void {
    orRefuse(syscall("setsockopt", socket, SOL_SOCKET, SO_BINDTODEVICE, "lo", 3));
  }

  destination(given: Endpoint): Destination {
    const to = { ...given, host: MEANT[given.host] ?? given.host };
    const address = addressFor(to);
    if (to.host === HOST.loopback4 && this.hostPorts.includes(to.port)) return { address };
    return {
      address,
      objection: () => this.unlessInside(to),
      afterTry: (socket) => this.expected.add(`${ownEndpoint(socket)?.port} ${to.port}`),
    };
  }

  /** Whether a connection that has just been accepted comes from inside, or to a published port. */
  admits(socket: number, peer: Buffer): boolean {
    const own = ownEndpoint(socket);
    return !own || this.expected.delete(`${parseAddress(peer)?.port} ${own.port}`) || this.published.includes(own.port);
  }

  admit(port: number): () => void {
    let isOpen = this.published.push(port) > 0;
    return () => {
      if (isOpen) this.published.splice(this.published.indexOf(port), 1);
      isOpen = false;
    };
  }

  /** Disposes of a connection that is not admitted. */
  turnAway(fd: number): void {
    const take = this.diverted.get(ownEndpoint(fd)?.port);
    if (take) take(new (net().Socket)({ fd }));
    else close(fd);
  }

  readonly divert: Loopback["divert"] = (port, take) => {
    this.diverted.set(port, take);
    return () => void (this.diverted.get(port) === take && this.diverted.delete(port));
  };

  readonly connect: Loopback["connect"] = async (port, host) => {
    const to = loopbackAt(port, host);
    const fd = must("socket", ...tcpKind(to));
    return connected(fd, () => tryToConnect(fd, this.destination(to)));
  };

  /** The errors are those of a network namespace with nothing in it but the run. */
  private unlessInside(to: Endpoint): number {
    if (!isLoopback(to.host)) return -E.ENETUNREACH;
    const listeners = to.port === DNS ? [] : tcpListeners().filter((listener) => hears(listener, to));
    const isInside = ({ inode }: { inode: number }) => this.listensInside.has(`socket:[${inode}]`);
    return listeners.length > 0 && listeners.every(isInside) ? 0 : -E.ECONNREFUSED;
  }
}
