import { writeTo } from "./output.ts";

function blockingStream(fd: number) {
  const { Writable }: typeof import("node:stream") = require("node:stream");
  return new Writable({
    write(chunk, _, done) {
      writeTo(fd, chunk);
      done();
    },
  });
}

/**
 * Any `pipe()` makes Node open its standard output and error, and that sets a pipe non-blocking for the command too,
 * whose writes then fail with EAGAIN. While `job` lasts, Node gets streams that leave the descriptors alone.
 */
export async function withBlockingStreams<T>(job: () => Promise<T>): Promise<T> {
  const restorers = (["stdout", "stderr"] as const).map((name, at) => {
    const own = Object.getOwnPropertyDescriptor(process, name) ?? {};
    let stream: unknown;
    Object.defineProperty(process, name, { configurable: true, get: () => (stream ??= blockingStream(at + 1)) });
    return () => Object.defineProperty(process, name, own);
  });
  try {
    return await job();
  } finally {
    for (const restore of restorers) restore();
  }
}
