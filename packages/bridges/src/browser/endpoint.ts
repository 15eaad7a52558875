import { createServer, type IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { t } from "@paddock/cli";
import { type WebSocket, WebSocketServer } from "ws";
import { log } from "../programs.ts";
import { rateLimit } from "../rate.ts";
import type { Session } from "../session.ts";
import { Backlog } from "./backlog.ts";
import type { DevTools } from "./devtools.ts";
import { launch } from "./launch.ts";
import { parseCommand } from "./parse.ts";
import { openWayOut } from "./way-out.ts";

const MOST_CLIENTS = 8;
const LARGEST_COMMAND = 32 * 2 ** 20;
const MOST_STARTS_A_MINUTE = 20;
const OPENING_MS = 30_000;
const [MALFORMED, FAILED] = [1007, 1011];

/** Returns what serves a connection to the DevTools address `url`. Chromium starts with the first client. */
export function devToolsServer(session: Session, command: readonly string[], url: URL): (socket: Socket) => void {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: LARGEST_COMMAND, autoPong: false });
  const backlog = new Backlog();
  const spend = rateLimit(MOST_STARTS_A_MINUTE);
  let wayOut: Promise<string> | undefined;
  let running: DevTools | undefined;

  async function browser(): Promise<DevTools> {
    wayOut ??= openWayOut(session);
    const path = await wayOut;
    if (running) return running;
    spend();
    running = launch(session, command, path);
    void running.ended.then(() => {
      running = undefined;
      for (const socket of sockets.clients)
        socket.close(FAILED, "the browser has ended; see the bridges' log on the host");
    });
    return running;
  }

  async function serve(socket: WebSocket, connection: Socket): Promise<void> {
    socket.on("error", () => {}).pause();
    const { send, onTaken } = backlog.track(socket, connection);
    const client = await (await browser()).join((message) => send(JSON.stringify(message)));
    socket.resume();
    if (!client) return;
    if (socket.readyState !== socket.OPEN) return client.leave();
    socket.on("close", client.leave).on("message", (data) => {
      const parsed = parseCommand(data as Buffer);
      if (!parsed) return socket.close(MALFORMED, "that is no DevTools command");
      socket.pause();
      client.send(parsed).then(
        () => {
          onTaken();
          socket.resume();
        },
        () => socket.terminate(),
      );
    });
  }

  // The path is the secret, since other users and other sandboxes can reach the host's loopback.
  const asksFor = (request: IncomingMessage, rest: string) => request.url?.replace(/\/$/, "") === url.pathname + rest;
  const http = createServer((request, response) => {
    const isKnown = asksFor(request, "/json/version");
    response.writeHead(isKnown ? 200 : 404, { connection: "close" });
    response.end(isKnown ? JSON.stringify({ webSocketDebuggerUrl: url.href }) : t`the address is in PADDOCK_BROWSER`);
  });
  http.on("upgrade", (request, socket: Socket, head) => {
    if (!asksFor(request, "") || request.headers.origin || sockets.clients.size >= MOST_CLIENTS)
      return socket.destroy();
    sockets.handleUpgrade(request, socket, head, (opened) =>
      serve(opened, socket).catch((error) => {
        log(`browser: ${error.message}`);
        opened.terminate();
      }),
    );
  });
  return (socket) => http.emit("connection", socket.setTimeout(OPENING_MS));
}
