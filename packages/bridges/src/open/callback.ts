// The server inside gets the redirect and nothing else of the browser: no cookie goes in, and no page comes out.
// A page from the sandbox would run as localhost, with the browser's network.
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { buffer } from "node:stream/consumers";
import { Failure, t } from "@paddock/cli";
import { hasCode } from "@paddock/sys";
import { log } from "../programs.ts";
import type { Session } from "../session.ts";
import { type Callback, onSameServer } from "./address.ts";

const LOGIN_MS = 600_000;
const REPLY_MS = 60_000;
const LARGEST_FORM = 64 * 1024;
const MOST_REDIRECTS = 5;
const FORM = "application/x-www-form-urlencoded";

/** Some programs finish a login only when the page that they redirect to is fetched. Resolves to the last status. */
async function deliver(session: Session, url: URL, form: Buffer | undefined, hops = 0): Promise<number> {
  const socket = await session.options.network.connect(Number(url.port));
  const hangUp = session.atEnd(() => socket.destroy());
  const headers = { host: url.host, ...(form && { "content-type": FORM }) };
  const how = { method: form ? "POST" : "GET", headers, signal: AbortSignal.timeout(REPLY_MS) };
  const { statusCode = 0, headers: got } = await new Promise<IncomingMessage>((resolve, reject) => {
    const sent = request(url, { ...how, createConnection: () => socket as Socket }, (reply) => {
      reply
        .on("error", () => {})
        .on("close", () => resolve(reply))
        .resume();
    });
    sent.on("error", reject).end(form);
  }).finally(hangUp);
  const next = got.location && hops < MOST_REDIRECTS ? onSameServer(got.location, url) : undefined;
  return next ? deliver(session, next, undefined, hops + 1).catch(() => statusCode) : statusCode;
}

function say(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8", connection: "close" }).end(`${text}\n`);
}

/** Listens on the host for one redirect, and hands it to the same port inside. Returns the way to stop. */
async function carryCallback(session: Session, { url, port, state }: Callback): Promise<() => unknown> {
  const listeners: { close(): unknown }[] = [];
  let isSpent = false;
  function stop(): void {
    isSpent = true;
    for (const listener of listeners) listener.close();
  }

  async function serve(asked: IncomingMessage, response: ServerResponse): Promise<void> {
    const target = onSameServer(`http://${asked.headers.host}${asked.url}`, url);
    const isForm = asked.method === "POST" && Number(asked.headers["content-length"]) <= LARGEST_FORM;
    const form = isForm ? await buffer(asked) : undefined;
    const echoed = (form ? new URLSearchParams(form.toString()) : target?.searchParams)?.get("state");
    const isAwaited =
      (isForm || asked.method === "GET") && target?.pathname === url.pathname && (!state || echoed === state);
    if (!isAwaited || isSpent) return say(response, 404, t`No login is waiting for this address.`);
    stop();
    const status = await deliver(session, target, form).catch((error) => log(`open: ${error.message}`));
    if (status && status < 400) say(response, 200, t`The login has reached the sandbox. You can close this tab.`);
    else say(response, 502, t`The program in the sandbox did not accept the login. Its terminal may say why.`);
  }

  const http = createServer((asked, response) => serve(asked, response).catch(() => response.destroy()));
  const converse = (socket: Socket) => http.emit("connection", socket);
  const { divert } = session.options.network;
  if (divert) listeners.push({ close: divert(port, (socket) => session.take(socket, converse)) });
  // A browser tries both addresses of localhost, so a stranger on either would get the code.
  for (const host of divert ? [] : ["127.0.0.1", "::1"]) {
    try {
      listeners.push(await session.listen({ host, port }, converse));
    } catch (error) {
      if (host === "::1" && hasCode(error, "EADDRNOTAVAIL", "EAFNOSUPPORT")) continue;
      stop();
      if (!hasCode(error, "EADDRINUSE")) throw error;
      throw new Failure("", t`the login returns to port ${port}, which another program on the host is using`);
    }
  }
  return stop;
}

/** Lets a login's redirect reach the sandbox for a time. Returns the way to stop sooner. */
export async function awaitCallback(session: Session, callback: Callback): Promise<() => unknown> {
  const { sharesLoopback, divert } = session.options.network;
  // Nothing can stand between the browser and such a server.
  if (sharesLoopback && !divert) return () => {};
  const once = session.atEnd(await carryCallback(session, callback));
  setTimeout(once, LOGIN_MS).unref();
  return once;
}
