import type { IncomingMessage, ServerResponse } from "node:http";
import { type Duplex, pipeline, type Transform } from "node:stream";
import { maskStream, maskText } from "../secrets/mask.ts";
import { endToEnd, headOf, listIn, without } from "./headers.ts";
import type { Outgoing } from "./outgoing.ts";
import { Rejection } from "./rejection.ts";
import { splice } from "./streams.ts";

function decoderFor(coding: string): Transform {
  const zlib: typeof import("node:zlib") = require("node:zlib");
  if (coding === "br") return zlib.createBrotliDecompress();
  if (["gzip", "x-gzip", "deflate"].includes(coding)) return zlib.createUnzip();
  throw new Rejection(502, "the reply is in an encoding that cannot be searched for secrets");
}

/** The codings of a body that are still on it, the last applied first. */
const codingsOf = ({ headers }: IncomingMessage): string[] =>
  listIn(`${headers["content-encoding"] ?? ""},${headers["transfer-encoding"] ?? ""}`)
    .filter((coding) => !["identity", "chunked"].includes(coding))
    .reverse();

const masked = (texts: string[], hidden: Buffer[]): string[] =>
  hidden.length > 0 ? texts.map((text) => maskText(text, hidden)) : texts;

/** Streams a server's reply to the client, less what is hidden. */
export function passReply(reply: IncomingMessage, response: ServerResponse, { hidden, method }: Outgoing): void {
  const { statusCode = 502, statusMessage = "" } = reply;
  const isBodiless = method === "HEAD" || statusCode === 204 || statusCode === 304;
  const codings = hidden.length > 0 && !isBodiless ? codingsOf(reply) : [];
  if (codings.length > 2) throw new Rejection(502, "the reply is encoded too many times");
  const decoders = codings.map(decoderFor);
  const kept = endToEnd(reply.rawHeaders, reply.headers.connection, ["transfer-encoding"]);
  const headers = decoders.length > 0 ? without(kept, ["content-encoding", "content-length"]) : kept;
  response.sendDate = false;
  response.writeHead(statusCode, masked([statusMessage], hidden)[0], masked(headers, hidden));
  // The first event of a stream may be minutes away.
  if (!reply.headers["content-length"]) response.flushHeaders();
  if (hidden.length > 0) pipeline([reply, ...decoders, maskStream(hidden), response], () => {});
  else reply.on("error", () => response.destroy()).pipe(response);
}

/** Passes on a change of protocol, and joins the two connections. */
export function passUpgrade(reply: IncomingMessage, client: Duplex, server: Duplex, { hidden }: Outgoing): void {
  const { upgrade = "", "sec-websocket-extensions": extensions } = reply.headers;
  if (hidden.length > 0 && (extensions || upgrade.toLowerCase() !== "websocket"))
    throw new Rejection(502, "the server changed to a protocol that cannot be searched for secrets");
  client.write(headOf("HTTP/1.1 101 Switching Protocols", masked(reply.rawHeaders, hidden)));
  splice(client, server, hidden.length > 0 ? maskStream(hidden) : undefined);
}
