import { Agent, type ClientRequestArgs, type IncomingMessage, type ServerResponse, request as send } from "node:http";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import type { Context } from "../context.ts";
import { showTarget } from "../hosts/target.ts";
import { lend } from "../secrets/lend.ts";
import { requireHostsServer } from "../secrets/listener.ts";
import { spellingsOf } from "../secrets/mask.ts";
import { boundTo } from "../secrets/swap.ts";
import { dial, dialUpstream, secured } from "./dial.ts";
import { askForReadableReply, hasBody, type Origin, type Outgoing, outgoingOf } from "./outgoing.ts";
import { Rejection, toRejection } from "./rejection.ts";
import { passReply, passUpgrade } from "./reply.ts";
import { routeTo } from "./route.ts";
import { badLogin, loginHeader } from "./through.ts";

export const MAX_HEAD = 128 * 1024;

/** A tunnel whose requests the proxy reads, with the connection that was made for it, until a request takes that. */
export interface Interception extends Origin {
  spare?: Socket | undefined;
}

type Connect = () => Promise<Socket>;

/** The connections of one client's connection. They end with it, so no client inherits what another has set up. */
class Pool extends Agent {
  override createConnection(options: object, done?: (error: Error | null, socket: Duplex) => void): undefined {
    const { connect } = options as { connect: Connect };
    // Node resumes only a connection that has never been paused.
    connect().then((socket) => done?.(null, socket.resume()), done as (error: Error) => void);
  }

  /** Half open, one that its server has ended would stay in the pool, and swallow the next request. */
  override keepSocketAlive(socket: Duplex): unknown {
    socket.allowHalfOpen = false;
    return super.keepSocketAlive(socket);
  }
}

const pools = new WeakMap<Duplex, Agent>();

function poolOf(client: Duplex): Agent {
  const known = pools.get(client);
  if (known) return known;
  const pool = new Pool({ keepAlive: true, keepAliveMsecs: 60_000, maxTotalSockets: 64 });
  pools.set(client, pool);
  client.once("close", () => pool.destroy());
  return pool;
}

function takeSpare(within: Interception | undefined): Socket | undefined {
  const spare = within?.spare;
  if (within) within.spare = undefined;
  if (spare?.readable && spare.readableLength === 0) return spare;
  spare?.destroy();
  return undefined;
}

/** Checks a request, completes it, and gives the way to its server. `isRelayed` is for a request that an upstream reads. */
async function prepare(context: Context, request: IncomingMessage, outgoing: Outgoing, within?: Interception) {
  const { target, isSecure } = outgoing;
  const bound = boundTo(context.credentials, target, isSecure);
  let route = await routeTo(context, target, !isSecure && !within);
  if (bound.length > 0) await lend(request, outgoing, bound);
  // A sandbox that shares the loopback could listen at the same port of ::1.
  if (bound.length > 0 && !isSecure && target.host === "localhost") route = { target, addresses: ["127.0.0.1"] };
  const { upstream } = route;
  // Many proxies allow no tunnel to port 80.
  if (upstream?.protocol.startsWith("http") && !isSecure && !outgoing.upgrade) {
    const login = loginHeader(upstream);
    outgoing.path = `http://${outgoing.authority}${outgoing.path}`;
    outgoing.headers.push(...login);
    if (login[1]) outgoing.hidden.push(...spellingsOf(login[1].replace(/^Basic |=+$/g, "")));
    return { isRelayed: true, connect: () => dialUpstream(context, upstream) };
  }
  async function connect(): Promise<Socket> {
    const socket = takeSpare(within) ?? (await dial(context, route));
    if (isSecure) return secured(context, socket, target.host);
    if (bound.length > 0) await requireHostsServer(context, socket);
    return socket;
  }
  return { isRelayed: false, connect };
}

type Answer = { reply: IncomingMessage; upgraded?: Duplex };

function exchange(request: IncomingMessage, response: ServerResponse, outgoing: Outgoing, connect: Connect) {
  return new Promise<Answer>((resolve, reject) => {
    const { method, path, headers, target, isSecure, body } = outgoing;
    // The pool tells connections apart by host and port alone.
    const place = { host: `${isSecure ? "s" : "p"}.${target.host}`, port: target.port };
    const options = {
      ...place,
      method,
      path,
      headers,
      connect,
      agent: poolOf(request.socket),
      maxHeaderSize: MAX_HEAD,
    };
    const sent = send(options as unknown as ClientRequestArgs);
    let isAnswered = false;
    sent.once("response", (reply) => {
      isAnswered = true;
      resolve({ reply });
    });
    sent.once("upgrade", (reply, upgraded, head) => {
      isAnswered = true;
      upgraded.unshift(head);
      resolve({ reply, upgraded });
    });
    sent.on("error", (error: NodeJS.ErrnoException) => {
      if (isAnswered) return;
      const wasStale = sent.reusedSocket && !response.destroyed && /^(ECONNRESET|EPIPE)$/.test(error.code ?? "");
      if (wasStale && /^(GET|HEAD)$/.test(method) && !hasBody(request))
        return resolve(exchange(request, response, outgoing, connect));
      // The client knows best whether a request can be repeated, and it does so when its own connection breaks.
      if (wasStale) request.socket.destroy();
      reject(error);
    });
    response.once("close", () => (response.writableFinished && request.complete) || sent.destroy());
    if (body || !hasBody(request)) sent.end(body);
    else request.pipe(sent);
  });
}

/** Sends one request on and its reply back. A rejection means that the client has not been answered. */
export async function forward(
  context: Context,
  request: IncomingMessage,
  response: ServerResponse,
  { within, isUpgrade }: { within: Interception | undefined; isUpgrade: boolean },
): Promise<void> {
  const outgoing = outgoingOf(request, within, isUpgrade);
  let answer: Answer | undefined;
  try {
    const { connect, isRelayed } = await prepare(context, request, outgoing, within);
    if (outgoing.hidden.length > 0) askForReadableReply(outgoing, request);
    if (request.socket.destroyed) return;
    answer = await exchange(request, response, outgoing, connect);
    if (isRelayed && answer.reply.statusCode === 407) throw badLogin();
    if (!answer.upgraded) return passReply(answer.reply, response, outgoing);
    if (!isUpgrade) throw new Rejection(502, "the server changed protocols unasked");
    passUpgrade(answer.reply, request.socket, answer.upgraded, outgoing);
  } catch (error) {
    (answer?.upgraded ?? answer?.reply)?.destroy();
    throw toRejection(error, showTarget(outgoing.target));
  }
}
