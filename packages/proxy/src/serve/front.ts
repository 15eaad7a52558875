import { createServer, type IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { setImmediate } from "node:timers/promises";
import type { Context } from "../context.ts";
import { parseAuthority, showTarget, type Target } from "../hosts/target.ts";
import { forward, type Interception, MAX_HEAD } from "./forward.ts";
import { headOf, without } from "./headers.ts";
import { admits, passwordIn } from "./login.ts";
import { hasBody } from "./outgoing.ts";
import { Rejection, replyOf, toRejection } from "./rejection.ts";
import { socksRequest } from "./socks.ts";
import * as socks from "./socks-format.ts";
import { dismiss, inTime, OPENING_MS, peek } from "./streams.ts";
import { openTunnel, runTunnel } from "./tunnel.ts";
import { Unanswered } from "./unanswered.ts";

const IDLE_MS = 5 * 60_000;

/** How one protocol tells a client that its tunnel stands, or why not. */
interface Answers {
  opened: Buffer;
  refused(rejection: Rejection): Buffer;
}

const HTTP: Answers = {
  opened: headOf("HTTP/1.1 200 Connection established", []),
  refused(rejection) {
    const { phrase, headers, body } = replyOf(rejection);
    const head = headOf(`HTTP/1.1 ${rejection.status} ${phrase}`, [...headers, "Connection", "close"]);
    return Buffer.concat([head, Buffer.from(body)]);
  },
};

const SOCKS: Answers = {
  opened: socks.message(socks.REPLY.done),
  refused: ({ status }) => socks.message(status === 403 ? socks.REPLY.notAllowed : socks.REPLY.unreachable),
};

/** Whatever goes wrong costs the client its connection. It must not end the process that watches the sandbox. */
const contain = (client: Duplex, work: Promise<void>): void => void work.catch(() => client.destroy());

/** The side of the proxy that clients talk to: HTTP and SOCKS5, told apart by their first byte. */
export class Front {
  readonly #interceptions = new WeakMap<Duplex, Interception>();
  readonly #unanswered = new Unanswered();
  readonly #http = createServer({
    maxHeaderSize: MAX_HEAD,
    headersTimeout: OPENING_MS,
    keepAliveTimeout: IDLE_MS,
    // An upload takes as long as it takes.
    requestTimeout: 0,
    requireHostHeader: false,
    insecureHTTPParser: false,
  });

  constructor(private readonly context: Context) {
    // Node would answer an unknown Expect header by itself, with a reply that is not counted here.
    for (const event of ["request", "checkExpectation"])
      this.#http.on(event, (request, response) => contain(request.socket, this.#request(request, response)));
    this.#http.on("upgrade", (request, client, head) => contain(client, this.#upgrade(request, client, head)));
    this.#http.on("connect", (request, client, head) => contain(client, this.#connect(request, client, head)));
    // Past a count, Node would drop headers in silence. Their size is limit enough.
    this.#http.maxHeadersCount = 0;
    // Node starts its watch for stalled requests on this event, and this server is only ever handed connections.
    this.#http.emit("listening");
  }

  async accept(client: Duplex): Promise<void> {
    const [first] = await inTime(client, peek(client));
    if (first !== socks.VERSION) return this.#read(client);
    const target = await inTime(client, socksRequest(this.context, client));
    if (target) await this.#tunnel(client, target, SOCKS);
  }

  close(): void {
    this.#http.close();
  }

  #read(client: Duplex, interception?: Interception): void {
    if (client.destroyed) return;
    if (interception) this.#interceptions.set(client, interception);
    this.#http.emit("connection", client);
    client.resume();
  }

  #loginProblem({ socket, headers }: IncomingMessage): Rejection | undefined {
    if (this.#interceptions.has(socket) || admits(this.context, passwordIn(headers["proxy-authorization"]))) return;
    return new Rejection(407, "the login is missing or wrong; it is in the variable HTTPS_PROXY");
  }

  async #request(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (this.#unanswered.add(request, response)) await this.#answer(request, response, false);
    else request.socket.destroy();
  }

  async #answer(request: IncomingMessage, response: ServerResponse, isUpgrade: boolean): Promise<void> {
    try {
      const problem = this.#loginProblem(request);
      if (problem) throw problem;
      await forward(this.context, request, response, { within: this.#interceptions.get(request.socket), isUpgrade });
    } catch (error) {
      const rejection = toRejection(error, "the request");
      const { phrase, headers, body } = replyOf(rejection);
      request.unpipe().resume();
      if (response.headersSent) response.destroy();
      else response.writeHead(rejection.status, phrase, headers).end(body);
    }
  }

  async #upgrade(request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    // Node hands over a connection even while an earlier request on it waits for its reply.
    if (this.#unanswered.isOn(client)) return void client.destroy();
    client.pause().unshift(head);
    // Some clients offer HTTP/2 with every request. It would hide the later ones, and a server may ignore the offer.
    if (hasBody(request) || /h2c/i.test(request.headers.upgrade ?? "")) {
      const line = `${request.method} ${request.url} HTTP/${request.httpVersion}`;
      client.unshift(headOf(line, without(request.rawHeaders, ["upgrade"])));
      await setImmediate();
      return this.#read(client);
    }
    const response = new ServerResponse(request);
    response.shouldKeepAlive = false;
    response.assignSocket(client as Socket);
    client.on("drain", () => response.emit("drain"));
    response.once("finish", () => dismiss(client));
    await this.#answer(request, response, true);
  }

  async #connect(request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    if (this.#unanswered.isOn(client)) return void client.destroy();
    client.pause().unshift(head);
    const target = this.#interceptions.has(client) ? undefined : parseAuthority(request.url ?? "");
    const problem = this.#loginProblem(request);
    if (target && !problem) await this.#tunnel(client, target, HTTP);
    else dismiss(client, HTTP.refused(problem ?? new Rejection(400, "CONNECT takes HOST:PORT")));
  }

  async #tunnel(client: Duplex, target: Target, answers: Answers): Promise<void> {
    let server: Socket;
    try {
      server = await openTunnel(this.context, target);
    } catch (error) {
      return dismiss(client, answers.refused(toRejection(error, showTarget(target))));
    }
    client.write(answers.opened);
    await runTunnel(this.context, [client, server], target, (inner, interception) => this.#read(inner, interception));
  }
}
