import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { connect, createSecureContext, type SecureContext, TLSSocket } from "node:tls";
import type { Context } from "../context.ts";
import { isAddress } from "../hosts/address.ts";
import { Rejection } from "../serve/rejection.ts";
import { inTime, reached } from "../serve/streams.ts";

const ALPNProtocols = ["http/1.1"];
const MAX_HOSTS = 256;

const verifiers = new WeakMap<Context, SecureContext>();
const identities = new WeakMap<Context, Map<string, SecureContext>>();

export async function connectSecurely(context: Context, socket: Socket, host: string): Promise<TLSSocket> {
  const { system, users } = context.roots();
  const secureContext = verifiers.get(context) ?? createSecureContext({ ca: users + system });
  verifiers.set(context, secureContext);
  // Saying rejectUnauthorized outright keeps NODE_TLS_REJECT_UNAUTHORIZED=0 from giving a secret away.
  const options = { socket, host, secureContext, ALPNProtocols, rejectUnauthorized: true };
  const secure = context.hold(connect(isAddress(host) ? options : { ...options, servername: host }));
  await inTime(secure, reached(secure, "secureConnect")).catch((error) => {
    throw secure.authorizationError ? new Rejection(502, `the certificate of ${host} is bad: ${error.code}`) : error;
  });
  return secure;
}

/** Answers a client's TLS as `host`, whichever name it asks for. */
export async function acceptSecurely(context: Context, client: Duplex, host: string): Promise<TLSSocket> {
  const authority = await context.authority();
  const byHost = identities.get(context) ?? new Map<string, SecureContext>();
  if (byHost.size >= MAX_HOSTS) byHost.clear();
  const secureContext = byHost.get(host) ?? createSecureContext(authority.issue(host));
  identities.set(context, byHost.set(host, secureContext));
  const secure = context.hold(new TLSSocket(client as Socket, { isServer: true, secureContext, ALPNProtocols }));
  await inTime(secure, reached(secure, "secure"));
  return secure;
}
