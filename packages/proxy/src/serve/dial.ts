import { connect, type Socket, type TcpNetConnectOpts } from "node:net";
import type { Context } from "../context.ts";
import { showTarget } from "../hosts/target.ts";
import type { Upstream } from "../upstream.ts";
import { toRejection } from "./rejection.ts";
import type { Route } from "./route.ts";
import { inTime, reached } from "./streams.ts";
import { tunnelThrough } from "./through.ts";

async function open(context: Context, options: TcpNetConnectOpts): Promise<Socket> {
  const socket = connect({
    allowHalfOpen: true,
    noDelay: true,
    keepAlive: true,
    keepAliveInitialDelay: 60_000,
    autoSelectFamily: true,
    // Node gives an attempt up when it starts the next, and its own 250 ms are too few for a distant server.
    autoSelectFamilyAttemptTimeout: 2500,
    ...options,
  });
  await inTime(socket, reached(context.hold(socket), "connect"));
  return socket;
}

/** Starts TLS on a connection, and verifies that the other end is `host`. */
export const secured = async (context: Context, socket: Socket, host: string): Promise<Socket> =>
  (await import("../tls/sessions.ts")).connectSecurely(context, socket, host);

export async function dialUpstream(context: Context, { protocol, host, port }: Upstream): Promise<Socket> {
  try {
    const socket = await open(context, { host, port });
    return protocol === "https" ? await secured(context, socket, host) : socket;
  } catch (error) {
    throw toRejection(error, `the upstream proxy ${showTarget({ host, port })}`);
  }
}

/** Connects along a route. The name is not looked up again, as a second answer could differ from the one checked. */
export async function dial(context: Context, route: Route): Promise<Socket> {
  const { target } = route;
  if (route.upstream) {
    const socket = await dialUpstream(context, route.upstream);
    await inTime(socket, tunnelThrough(socket, route.upstream, target)).catch((error) => {
      socket.destroy();
      throw toRejection(error, "the upstream proxy");
    });
    return socket;
  }
  if (route.addresses.length === 1) return open(context, { host: route.addresses[0], port: target.port });
  const checked = route.addresses.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
  return open(context, { ...target, lookup: (_name, _options, found) => process.nextTick(found, null, checked) });
}
