import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";

const MOST_PIPELINED = 256;
const MOST_BYTES = 64 * 2 ** 20;
/** What Node and the proxy keep beside a request's text, and beside each name and value in it. */
const OVERHEAD = { request: 4096, text: 48 };

/** The requests that wait for their replies. Node reads on meanwhile, so clients could fill the memory with them. */
export class Unanswered {
  readonly #sizes = new WeakMap<Duplex, number[]>();
  #bytes = 0;

  isOn(client: Duplex): boolean {
    return Boolean(this.#sizes.get(client)?.length);
  }

  /** False where that is more than the client, or all clients together, may have. */
  add({ socket, url = "", rawHeaders }: IncomingMessage, response: ServerResponse): boolean {
    const sizes = this.#sizesOn(socket);
    const size = rawHeaders.reduce((sum, text) => sum + text.length + OVERHEAD.text, url.length + OVERHEAD.request);
    if (socket.destroyed || sizes.length >= MOST_PIPELINED || this.#bytes + size > MOST_BYTES) return false;
    sizes.push(size);
    this.#bytes += size;
    response.once("finish", () => this.#release(sizes.splice(0, 1)));
    return true;
  }

  #sizesOn(client: Duplex): number[] {
    const known = this.#sizes.get(client);
    if (known) return known;
    const sizes: number[] = [];
    this.#sizes.set(client, sizes);
    client.once("close", () => this.#release(sizes.splice(0)));
    return sizes;
  }

  #release(sizes: readonly number[]): void {
    for (const size of sizes) this.#bytes -= size;
  }
}
