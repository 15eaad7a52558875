import { connect, type Socket } from "node:net";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { createProxy, dismiss, inTime, socksReply, socksRequest, splice, type Target } from "@paddock/proxy";
import type { Session } from "../session.ts";
import { tunnel } from "../tunnel.ts";

const MOST_CONNECTIONS = 512;

const isLocal = (host: string): boolean =>
  ["127.0.0.1", "::1", "localhost"].includes(host) || host.endsWith(".localhost");

/**
 * Serves the browser as a SOCKS proxy, at the socket that it resolves to. Its localhost is the sandbox's, and
 * beyond that it reaches what the sandbox does.
 */
export async function openWayOut(session: Session): Promise<string> {
  const { network } = session.options;
  const [path, proxyPath] = [join(session.folder, "way-out"), join(session.folder, "proxy")];
  const proxy = createProxy({ reach: await network.reach() });
  session.atEnd(() => proxy.close());
  await proxy.listenAt(proxyPath);

  async function dial({ host, port }: Target): Promise<Duplex> {
    const inside = isLocal(host) && (await network.connect(port).catch(() => undefined));
    if (inside) return inside.on("error", () => {});
    // The run's list may name a port of the host's own loopback.
    const socket = connect(proxyPath).on("error", () => {});
    await tunnel(socket, host, port);
    return socket;
  }

  async function serve(client: Socket): Promise<void> {
    const target = await inTime(client, socksRequest({ token: undefined }, client));
    if (!target) return;
    const server = await dial(target).catch(() => undefined);
    if (!server) return dismiss(client, socksReply("notAllowed"));
    client.write(socksReply("done"));
    splice(client, server);
  }

  await session.listen({ path }, serve, MOST_CONNECTIONS);
  return path;
}
