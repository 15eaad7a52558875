import type { Socket } from "node:net";
import { finished } from "node:stream/promises";
import { Failure, t, toFailure } from "@paddock/cli";
import type { AskOptions } from "../approval/asker.ts";
import type { Bridge } from "../names.ts";
import type { Session } from "../session.ts";
import type { Address } from "./listen.ts";
import { LARGEST_BODY, parseRequest, Reader, type Reply, send, type Verb } from "./messages.ts";

export interface Call extends AskOptions {
  subject: string;
  body: Buffer;
  /** Counts bytes as held until the reply has gone out. It fails where too many are. */
  hold(bytes: number): void;
}

/** Resolves to the reply's body. A Failure goes back to the client. */
export type Handler = (call: Call) => Promise<Buffer | undefined>;
type Handlers = Partial<Record<Verb, Handler>>;

const BRIDGE_OF: Record<Verb, Bridge> = {
  open: "open",
  types: "clipboard-read",
  paste: "clipboard-read",
  copy: "clipboard-write",
  view: "view",
};

const clipboard = async (session: Session) => (await import("../clipboard/bridge.ts")).clipboardBridge(session);

const LOADERS: Partial<Record<Bridge, (session: Session) => Promise<Handlers>>> = {
  open: async (session) => (await import("../open/bridge.ts")).openBridge(session),
  "clipboard-read": clipboard,
  "clipboard-write": clipboard,
  view: async (session) => (await import("../view/bridge.ts")).viewBridge(session),
};

/** For a client to send its request, and again to take the reply. */
const PATIENCE_MS = 30_000;
const MOST_CLIENTS = 32;
/** Of the bodies of all requests and replies at once. */
const MOST_BYTES = 3 * LARGEST_BODY;

export async function serveChannel(session: Session, address: Address): Promise<void> {
  const loaded = new Map<Bridge, Promise<Handlers> | undefined>();
  let bytesHeld = 0;

  async function handlerFor(verb: Verb): Promise<Handler> {
    const bridge = BRIDGE_OF[verb];
    if (session.options.allowed.bridges.has(bridge) && !loaded.has(bridge))
      loaded.set(bridge, LOADERS[bridge]?.(session));
    const handler = (await loaded.get(bridge))?.[verb];
    if (!handler) throw new Failure("", t`this bridge is off: the user turns it on with --allow ${bridge}`);
    return handler;
  }

  async function answer(socket: Socket, deadline: NodeJS.Timeout, hold: Call["hold"]): Promise<Buffer | undefined> {
    const reader = new Reader(socket);
    const request = parseRequest((await reader.line()) ?? "");
    if (!request) throw new Failure("", t`the request is malformed or too long`);
    const { verb, subject, size } = request;
    if (size > LARGEST_BODY) throw new Failure("", t`that is more than ${LARGEST_BODY / 2 ** 20} MiB`);
    const handler = await handlerFor(verb);
    hold(size);
    const body = await reader.bytes(size);
    if (!body) return undefined;
    clearTimeout(deadline);
    const gone = new AbortController();
    socket.on("close", () => gone.abort()).resume();
    return handler({ subject, body, hold, signal: gone.signal, onWaiting: (note) => send(socket, { note }) });
  }

  async function serve(socket: Socket): Promise<void> {
    let own = 0;
    function hold(bytes: number): void {
      if (bytesHeld + bytes > MOST_BYTES) throw new Failure("", t`too many requests are under way`);
      bytesHeld += bytes;
      own += bytes;
    }
    const startClock = () => {
      const timer = setTimeout(() => socket.destroy(), PATIENCE_MS).unref();
      socket.on("close", () => clearTimeout(timer));
      return timer;
    };
    const [reply, body] = await answer(socket, startClock(), hold).then(
      (result): [Reply, Buffer?] => [{ size: result?.length ?? 0 }, result],
      (error): [Reply] => [{ error: toFailure(error).message }],
    );
    if (!socket.destroyed) {
      startClock();
      send(socket, reply, body);
      // To close with input unread would reset the connection, and lose the reply.
      await finished(socket.end().resume(), { readable: false }).catch(() => {});
    }
    bytesHeld -= own;
  }

  await session.listen(address, serve, MOST_CLIENTS);
}
