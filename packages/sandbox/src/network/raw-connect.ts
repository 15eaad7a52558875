import type { Socket } from "node:net";
import { systemError } from "@paddock/sys";
import { type Endpoint, endpointAt, HOST } from "../kernel/inet.ts";
import { close, E } from "../kernel/syscall.ts";
import { type LoopbackHost, net, STREAMING } from "./doorway.ts";

const PAUSE_MS = 5;

export const loopbackAt = (port: number, host: LoopbackHost): Endpoint =>
  endpointAt(host === "::1" ? HOST.loopback6 : HOST.loopback4, port);

/** Gives Node a socket that it could not have made. `connect` makes the call, and is repeated until it has a result. */
export async function connected(fd: number, connect: () => number): Promise<Socket> {
  let result = connect();
  // Over loopback the handshake is done by now, unless the server's queue is full.
  if (result === -E.EINPROGRESS) result = connect();
  while (result === -E.EALREADY) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS).unref());
    result = connect();
  }
  if (result === 0) return new (net().Socket)({ fd, ...STREAMING }).setNoDelay();
  close(fd);
  throw systemError("connect", undefined, -result);
}
