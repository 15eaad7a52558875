import type { Socket } from "node:net";
import type { WebSocket } from "ws";

const MOST_BYTES = 128 * 2 ** 20;
/** What Node keeps beside each message that waits. */
const OVERHEAD = 1024;

/** What the host holds for all clients: replies that they have not read, and commands that Chromium has not. */
export class Backlog {
  private readonly sizes = new Map<WebSocket, number>();

  /** Returns the way to send a client a message, and to say that all its commands so far have been taken. */
  track(client: WebSocket, connection: Socket): { send(text: string): void; onTaken(): void } {
    let [unread, taken] = [0, 0];
    const update = () => this.note(client, unread + connection.bytesRead - taken);
    function whileUnread(bytes: number, write: (done: () => void) => void): void {
      unread += bytes + OVERHEAD;
      write(() => {
        unread -= bytes + OVERHEAD;
        update();
      });
      update();
    }
    this.sizes.set(client, 0);
    connection.on("data", update);
    client.on("close", () => this.sizes.delete(client));
    client.on("ping", (data) => whileUnread(data.length, (done) => client.pong(data, undefined, done)));
    return {
      send(text) {
        // As text it would be kept twice.
        const bytes = Buffer.from(text);
        whileUnread(bytes.length, (done) => client.send(bytes, { binary: false }, done));
      },
      onTaken() {
        taken = connection.bytesRead;
        update();
      },
    };
  }

  /** Past the limit, the client that holds most loses its connection. */
  private note(client: WebSocket, size: number): void {
    if (!this.sizes.has(client)) return;
    const all = [...this.sizes.set(client, size)];
    if (all.reduce((sum, [, each]) => sum + each, 0) <= MOST_BYTES) return;
    const [worst] = all.reduce((one, other) => (other[1] > one[1] ? other : one));
    this.sizes.delete(worst);
    worst.terminate();
  }
}
