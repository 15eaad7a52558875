import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import type { Context } from "../context.ts";
import type { Target } from "../hosts/target.ts";
import { boundTo } from "../secrets/swap.ts";
import { dial } from "./dial.ts";
import type { Interception } from "./forward.ts";
import { routeTo } from "./route.ts";
import { peek, splice } from "./streams.ts";

const TLS_HANDSHAKE = 22;

export const openTunnel = async (context: Context, target: Target): Promise<Socket> =>
  dial(context, await routeTo(context, target, false));

/** The client's first bytes, or none where the server speaks first, as a database or a mail server does. */
async function firstWords(client: Duplex, server: Duplex): Promise<Buffer> {
  const settled = new AbortController();
  const nothing = () => Buffer.alloc(0);
  try {
    return await Promise.race([peek(client, settled.signal), peek(server, settled.signal).then(nothing)]).catch(
      nothing,
    );
  } finally {
    settled.abort();
  }
}

/** Joins a client to its server. Where a secret is bound to that, the requests go to `intercept` instead. */
export async function runTunnel(
  context: Context,
  [client, server]: [Duplex, Socket],
  target: Target,
  intercept: (client: Duplex, interception: Interception) => void,
): Promise<void> {
  if (boundTo(context.credentials, target, true).length === 0) return splice(client, server);
  const first = await firstWords(client, server);
  const isSecure = first[0] === TLS_HANDSHAKE;
  // Node's fetch tunnels even plain HTTP.
  const isPlain = /^[A-Z]+ \//.test(first.toString("latin1", 0, 16)) && boundTo(context.credentials, target, false)[0];
  if (!isSecure && !isPlain) return splice(client, server);
  const interception: Interception = { target, isSecure, spare: server };
  if (!isSecure && server.remoteAddress === "::1" && target.host === "localhost") server.destroy();
  client.once("close", () => interception.spare?.destroy());
  if (!isSecure) return intercept(client, interception);
  const { acceptSecurely } = await import("../tls/sessions.ts");
  intercept(await acceptSecurely(context, client, target.host), interception);
}
