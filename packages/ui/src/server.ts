import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { text } from "node:stream/consumers";
import { Admission } from "./admission.ts";
import type { Reply } from "./api.ts";
import { Pool } from "./pool.ts";

export interface UiOptions {
  /** The bundle of the page, less `.js` and `.css`. */
  page: string;
  /** A script that calls `work`. */
  worker: string;
  here: string;
  /** Called the first time that each URL is used again. */
  onReuse(): void;
}

const LARGEST_BODY = 32 * 2 ** 20;
const MOST_STRANGERS = 200;

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; " +
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="M6 3v18M18 3v18M2 9h20M2 16h20" stroke="#2f855a" stroke-width="3"/></svg>`;

const HTML = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Paddock</title><link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<link rel="stylesheet" href="/ui.css"><script defer src="/ui.js"></script><body></body></html>
`;

function send(response: ServerResponse, status: number, type: string, body: string | Buffer): void {
  response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` }).end(body);
}

function refuse(response: ServerResponse, status: number, problem: string): void {
  // Closing spares the server the rest of the body.
  response.setHeader("connection", "close");
  send(response, status, "application/json", JSON.stringify({ problem: [problem] } satisfies Reply));
}

/** Serves the page on loopback until the process ends. Returns the way to get a URL that admits one tab. */
export async function serve({ page, worker, here, onReuse }: UiOptions): Promise<() => string> {
  const files = new Map<string | undefined, [string, string | Buffer]>([
    ["/", ["text/html", HTML]],
    ["/ui.js", ["text/javascript", readFileSync(`${page}.js`)]],
    ["/ui.css", ["text/css", readFileSync(`${page}.css`)]],
  ]);
  const admission = new Admission();
  const pool = new Pool(worker, here);
  const strangers = new Set<Socket>();
  const reused = new Set<string>();

  function enter(token: string, response: ServerResponse): void {
    const result = admission.trade(token);
    if (result === "unknown") refuse(response, 401, "This link is not valid.");
    else if (result !== "spent") send(response, 200, "application/json", JSON.stringify({ result }));
    else {
      if (!reused.has(token)) onReuse();
      reused.add(token);
      refuse(response, 401, "This link has been used already. If that was not you, open a new link at once.");
    }
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url, headers, socket } = request;
    if (headers.host !== host) return refuse(response, 403, "That is not this server's name.");
    const file = method === "GET" && files.get(url);
    if (file) return send(response, 200, ...file);
    const name = method === "POST" && /^\/api\/(\w+)$/.exec(url ?? "")?.[1];
    if (!name) return refuse(response, 404, "There is nothing here.");
    if (headers.origin !== `http://${host}`) return refuse(response, 403, "Only the page itself may ask.");
    // A cookie would also go to whatever a sandbox serves on another port.
    const credential = headers.authorization?.replace(/^Bearer /, "") ?? "";
    if (name === "enter") return enter(credential, response);
    if (!admission.admits(credential)) return refuse(response, 401, "This tab is not signed in.");
    strangers.delete(socket);
    if (!(Number(headers["content-length"]) <= LARGEST_BODY))
      return refuse(
        response,
        413,
        `A request has to state its length, which is ${LARGEST_BODY / 2 ** 20} MiB at most.`,
      );
    send(response, 200, "application/json", await pool.run(name, await text(request), () => !socket.destroyed));
  }

  const server = createServer((request, response) => void answer(request, response).catch(() => response.destroy()));
  // The oldest makes way, so that connections which are held open cannot use up the descriptors.
  server.on("connection", (socket) => {
    strangers.add(socket.on("close", () => strangers.delete(socket)));
    const [oldest = socket] = strangers;
    if (strangers.size > MOST_STRANGERS) strangers.delete(oldest.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  // A browser sends a fragment to nobody.
  return () => `http://${host}/#token=${admission.invite()}`;
}
