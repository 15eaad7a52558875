import type { Socket } from "node:net";
import type { Duplex } from "node:stream";

/** How long a connection may take to be made, and a peer to get through its greeting. */
export const OPENING_MS = 30_000;
const HALF_CLOSED_MS = 10 * 60_000;

const errorWith = (code: string): Error => Object.assign(new Error(code), { code });

/**
 * Takes bytes off the front of a stream and leaves it paused, with the rest unread. `measure` sees all that has come,
 * and gives how many to take, or undefined to wait for more. The result holds the rest too.
 */
export function take(
  stream: Duplex,
  measure: (bytes: Buffer) => number | undefined,
  signal?: AbortSignal,
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let bytes: Buffer = Buffer.alloc(0);
    function stop(): void {
      stream.pause().off("data", onData).off("end", onEnd).off("close", onEnd);
      signal?.removeEventListener("abort", stop);
    }
    function onEnd(): void {
      stop();
      reject(stream.errored ?? errorWith("ECONNRESET"));
    }
    function onData(chunk: Buffer): void {
      bytes = bytes.length > 0 ? Buffer.concat([bytes, chunk]) : chunk;
      const length = measure(bytes);
      if (length === undefined || length > bytes.length) return;
      stop();
      if (length < bytes.length) stream.unshift(bytes.subarray(length));
      resolve(bytes);
    }
    if (!stream.readable) return onEnd();
    signal?.addEventListener("abort", stop);
    stream.on("data", onData).on("end", onEnd).on("close", onEnd).resume();
  });
}

/** What has come first on a stream, left there to be read. */
export const peek = (stream: Duplex, signal?: AbortSignal): Promise<Buffer> => take(stream, () => 0, signal);

/** Waits for an event of a stream, and fails if it closes first. */
export function reached(stream: Duplex, event: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const fail = (error: unknown) => reject(error instanceof Error ? error : errorWith("ECONNRESET"));
    if (stream.destroyed) fail(stream.errored);
    stream.once("error", fail).once("close", fail);
    stream.once(event, () => {
      stream.off("error", fail).off("close", fail);
      resolve();
    });
  });
}

/** Ends a stream unless a step of its opening is done in time. */
export function inTime<Result>(stream: Duplex, step: Promise<Result>): Promise<Result> {
  const timer = setTimeout(() => stream.destroy(errorWith("ETIMEDOUT")), OPENING_MS).unref();
  return step.finally(() => clearTimeout(timer));
}

/** Says last words. Closing with input unread would reset the connection, and might lose them. */
export function dismiss(stream: Duplex, words?: string | Buffer): void {
  const timer = setTimeout(() => stream.destroy(), 2000).unref();
  stream.once("close", () => clearTimeout(timer));
  stream.resume().end(words);
}

/** Joins two connections. Each direction ends by itself, and a break on one side ends both. */
export function splice(client: Duplex, server: Duplex, filter?: Duplex): void {
  for (const [one, other] of [
    [client, server],
    [server, client],
  ] as const) {
    const onClose = () => (one.readableEnded && one.writableFinished) || other.destroy();
    if (one.destroyed) onClose();
    one.once("close", onClose);
    // A peer that has gone for good looks like one that has only finished sending.
    one.once("end", () => (other as Partial<Socket>).setTimeout?.(HALF_CLOSED_MS, () => other.destroy()));
  }
  client.pipe(server);
  (filter ? server.pipe(filter) : server).pipe(client);
}
