import type { Readable, Writable } from "node:stream";
import { log } from "../programs.ts";
import { type Message, parseMessage } from "./parse.ts";

const LARGEST_MESSAGE = 128 * 2 ** 20;

export interface Client {
  /** Resolves once Chromium has taken it. */
  send(command: Message): Promise<unknown>;
  leave(): void;
}

/** Shares Chromium's one pipe among clients. Each has a browser session of its own, which it takes for the root. */
export class DevTools {
  private readonly replies = new Map<number, (reply: Message) => void>();
  private readonly listeners = new Map<string, (message: Message) => void>();
  /** Counts down, apart from the clients' numbers. */
  private lastId = 0;
  /** Resolves when Chromium has gone. */
  readonly ended: Promise<void>;

  constructor(
    from: Readable,
    private readonly to: Writable,
  ) {
    this.ended = this.read(from).catch((error) => log(`browser: ${error.message}`));
  }

  call(method: string, params?: object): Promise<Message | undefined> {
    const id = --this.lastId;
    void this.write({ id, method, params });
    return Promise.race([
      new Promise<Message>((resolve) => this.replies.set(id, resolve)),
      this.ended.then(() => undefined),
    ]);
  }

  /** Undefined where Chromium has gone. */
  async join(hear: (message: Message) => void): Promise<Client | undefined> {
    const root: string | undefined = (await this.call("Target.attachToBrowserTarget"))?.result?.sessionId;
    if (!root) return undefined;
    const listener = (message: Message) => {
      if (message.method === "Target.attachedToTarget") this.listeners.set(message.params.sessionId, listener);
      hear(message.sessionId === root ? { ...message, sessionId: undefined } : message);
    };
    this.listeners.set(root, listener);
    return {
      send: async (command) => {
        const sessionId = command.sessionId || root;
        if (this.listeners.get(sessionId) === listener) return this.write({ ...command, sessionId });
        // Chromium's own answer would name no session, and so find no client.
        const error = { code: -32001, message: "Session with given id not found." };
        return hear({ id: command.id, sessionId, error });
      },
      leave: () => {
        for (const [sessionId, other] of this.listeners) if (other === listener) this.listeners.delete(sessionId);
        void this.call("Target.detachFromTarget", { sessionId: root });
      },
    };
  }

  private write(message: Message): Promise<unknown> {
    return new Promise((taken) => this.to.write(`${JSON.stringify(message)}\0`, taken));
  }

  private route(message: Message): void {
    const { id = 0, sessionId, method, params } = message;
    if (sessionId) this.listeners.get(sessionId)?.(message);
    else {
      this.replies.get(id)?.(message);
      this.replies.delete(id);
    }
    if (method === "Target.detachedFromTarget") this.listeners.delete(params.sessionId);
  }

  private async read(from: Readable): Promise<void> {
    let parts: Buffer[] = [];
    let size = 0;
    for await (let chunk of from as AsyncIterable<Buffer>) {
      for (let end = chunk.indexOf(0); end >= 0; end = chunk.indexOf(0)) {
        this.route(parseMessage(Buffer.concat([...parts, chunk.subarray(0, end)])));
        [parts, size, chunk] = [[], 0, chunk.subarray(end + 1)];
      }
      parts.push(chunk);
      size += chunk.length;
      if (size > LARGEST_MESSAGE) return;
    }
  }
}
