import { type AddressInfo, createServer, type ListenOptions, type Server, type Socket } from "node:net";
import { Failure } from "@paddock/cli";
import { Asker, type AskOptions } from "./approval/asker.ts";
import type { Question } from "./approval/question.ts";
import type { BridgeOptions } from "./options.ts";
import { log } from "./programs.ts";

const MOST_CONNECTIONS = 64;

export const portOf = (server: Server): number => (server.address() as AddressInfo).port;

/** What the bridges of one run share, from the first use of one until the run ends. */
export class Session {
  private readonly asker: Asker;
  private readonly endings = new Set<() => unknown>();
  private isClosed = false;

  constructor(
    readonly options: BridgeOptions,
    /** The run's private folder on the host. */
    readonly folder: string,
  ) {
    this.asker = new Asker(options.who, options);
  }

  /** Resolves to the reason for a no. Agents hide what a shim prints, so with no dialog the run's terminal is told. */
  refusal(question: Question, { signal, onWaiting }: AskOptions = {}): Promise<string | undefined> {
    return this.asker.refusal(question, {
      signal,
      onWaiting: (line, hasDialog) => (hasDialog ? onWaiting?.(line, hasDialog) : this.options.tell(line)),
    });
  }

  async insist(question: Question, options?: AskOptions): Promise<void> {
    const reason = await this.refusal(question, options);
    if (reason) throw new Failure("", reason);
  }

  /** Calls `end` when the run ends. Returns the way to call it sooner. */
  atEnd(end: () => unknown): () => unknown {
    const once = () => this.endings.delete(once) && end();
    this.endings.add(once);
    if (this.isClosed) once();
    return once;
  }

  /** Serves a connection until the run ends. An error ends only that connection. */
  async take(socket: Socket, serve: (socket: Socket) => unknown): Promise<void> {
    const end = this.atEnd(() => socket.destroy());
    try {
      await serve(socket.on("error", () => {}).on("close", end));
    } catch (error) {
      log((error as Error).message);
      socket.destroy();
    }
  }

  /** Listens until the run ends, or the server is closed. */
  async listen(address: ListenOptions | { fd: number }, serve: (socket: Socket) => unknown, most = MOST_CONNECTIONS) {
    const server = createServer({ noDelay: true }, (socket) => this.take(socket, serve));
    server.maxConnections = most;
    await new Promise<void>((resolve, reject) => server.on("error", reject).listen(address, resolve));
    return server.on(
      "close",
      this.atEnd(() => server.close()),
    );
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.asker.close();
    await Promise.allSettled([...this.endings].map(async (end) => end()));
  }
}
