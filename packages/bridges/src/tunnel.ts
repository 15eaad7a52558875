// The client inside uses this file too, so it imports nothing of the host's.
import type { Duplex } from "node:stream";
import { Reader } from "./channel/messages.ts";

/** Turns a connection to an HTTP proxy into one to `host`. `login` is the proxy's `user:password`, if it has one. */
export async function tunnel(socket: Duplex, host: string, port: number, login?: string): Promise<void> {
  const target = `${host.includes(":") ? `[${host}]` : host}:${port}`;
  if (!/^[\w.:[\]-]+$/.test(target)) throw new Error("that is not a host's name");
  const authorization = login ? `Proxy-Authorization: Basic ${Buffer.from(login).toString("base64")}\r\n` : "";
  socket.write(`CONNECT ${target} HTTP/1.1\r\nHost: ${target}\r\n${authorization}\r\n`);
  const reader = new Reader(socket);
  const status = (await reader.line())?.trim().replace(/^\S+ /, "");
  while ((await reader.line())?.trim());
  if (status?.startsWith("200")) return reader.release();
  const reason = await reader.line();
  socket.destroy();
  throw new Error(`${target}: ${reason ?? status ?? "the proxy did not answer"}`);
}
