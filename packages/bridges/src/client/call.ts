import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, type Socket } from "node:net";
import type { Readable } from "node:stream";
import { setTimeout as pause } from "node:timers/promises";
import { CHANNEL_VARIABLE, LARGEST_BODY, Reader, type Reply, send, type Verb } from "../channel/messages.ts";

/** Agents start their tool servers with few variables, so an ancestor may have to say where the channel is. */
function inheritedChannel(pid: number): string | undefined {
  try {
    const prefix = `${CHANNEL_VARIABLE}=`;
    const setting = readFileSync(`/proc/${pid}/environ`, "utf8")
      .split("\0")
      .find((each) => each.startsWith(prefix));
    const parent = /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
    return setting?.slice(prefix.length) ?? inheritedChannel(Number(parent));
  } catch {
    return undefined;
  }
}

/** A guest's end of the channel may appear only after its command has started, and under emulation long after. */
async function reach(path: string, triesLeft = 300): Promise<Socket> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return socket;
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    const mayPass = ["ENOENT", "ECONNREFUSED", "EAGAIN"].includes(code);
    if (!mayPass || triesLeft === 0) throw new Error(`the host cannot be reached: ${message}`);
    await pause(100);
    return reach(path, triesLeft - 1);
  }
}

/** Asks the host, and resolves to the body of its reply. */
export async function call(verb: Verb, subject = "", body: Buffer = Buffer.alloc(0)): Promise<Buffer> {
  const path = process.env[CHANNEL_VARIABLE] ?? inheritedChannel(process.ppid);
  if (!path) throw new Error(`${CHANNEL_VARIABLE} is not set, so the host cannot be reached`);
  let cause = "it hung up";
  const socket = (await reach(path)).on("error", (error) => {
    cause = error.message;
  });
  const reader = new Reader(socket);
  send(socket, { verb, subject, size: body.length }, body);
  try {
    for (let line = await reader.line(); line; line = await reader.line()) {
      const reply: Reply = JSON.parse(line);
      if ("error" in reply) throw new Error(reply.error);
      if ("note" in reply) process.stderr.write(`${process.argv[2]}: ${reply.note}\n`);
      const result = "size" in reply && (await reader.bytes(reply.size));
      if (result) return result;
    }
    throw new Error(`the host did not answer: ${cause}`);
  } finally {
    socket.destroy();
  }
}

export async function readAll(streams: Iterable<Readable>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for (const stream of streams) {
    for await (const chunk of stream) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LARGEST_BODY) throw new Error(`that is more than ${LARGEST_BODY / 2 ** 20} MiB`);
    }
  }
  return Buffer.concat(chunks);
}
