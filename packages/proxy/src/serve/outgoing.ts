import type { IncomingMessage } from "node:http";
import { bracketed, parseAuthority, showTarget, type Target } from "../hosts/target.ts";
import { endToEnd, listIn, rewrite, without } from "./headers.ts";
import { Rejection } from "./rejection.ts";

/** The server that the requests inside a tunnel go to. */
export interface Origin {
  target: Target;
  isSecure: boolean;
}

/** A request as it will be sent on. */
export interface Outgoing extends Origin {
  method: string;
  /** The target, as the Host header names it. */
  authority: string;
  path: string;
  headers: string[];
  /** The protocol that the client wants to change to. */
  upgrade: string | undefined;
  /** Set once the body has been read. Otherwise it is streamed. */
  body?: Buffer;
  /** What the client must not see in the reply. */
  hidden: Buffer[];
}

const usualPort = (isSecure: boolean): number => (isSecure ? 443 : 80);

function addressOf(url: string): (Origin & { path: string }) | undefined {
  const [, scheme = "", authority = "", rest = ""] = /^(https?|wss?):\/\/(?:[^/?#]*@)?([^/?#]*)(.*)$/i.exec(url) ?? [];
  const isSecure = /s$/i.test(scheme) && scheme.length !== 2;
  const target = parseAuthority(authority, usualPort(isSecure));
  return target && { target, isSecure, path: rest.startsWith("/") ? rest : `/${rest}` };
}

/** Inside a tunnel, a request for any other site is refused: servers that share an address route by its Host. */
function addressWithin(origin: Origin, { url = "", headers }: IncomingMessage): Origin & { path: string } {
  const expected = showTarget(origin.target);
  const named = parseAuthority(headers.host ?? expected, origin.target.port);
  if (!url.startsWith("/") || !named || showTarget(named) !== expected)
    throw new Rejection(421, `this connection is for ${expected} alone`);
  return { target: origin.target, isSecure: origin.isSecure, path: url };
}

export const hasBody = ({ headers }: IncomingMessage): boolean =>
  headers["transfer-encoding"] !== undefined || Number(headers["content-length"]) > 0;

export function outgoingOf(request: IncomingMessage, origin: Origin | undefined, isUpgrade: boolean): Outgoing {
  const address = origin ? addressWithin(origin, request) : addressOf(request.url ?? "");
  if (!address) throw new Rejection(400, "this is a proxy, and a request to it names a whole http:// URL");
  const { target, isSecure } = address;
  const { method = "GET", headers: given } = request;
  const authority = target.port === usualPort(isSecure) ? bracketed(target.host) : showTarget(target);
  const headers = ["Host", authority, ...endToEnd(request.rawHeaders, given.connection, ["host", "expect"])];
  const upgrade = isUpgrade ? given.upgrade : undefined;
  if (upgrade) headers.push("Connection", "Upgrade", "Upgrade", upgrade);
  // Node would frame the missing body in chunks, which some servers refuse.
  if (/^P/.test(method) && !given["content-length"] && !hasBody(request)) headers.push("Content-Length", "0");
  return { ...address, method, authority, headers, upgrade, hidden: [] };
}

/** Asks only for replies that can be searched for what is hidden. */
export function askForReadableReply(outgoing: Outgoing, { headers }: IncomingMessage): void {
  if (outgoing.method === "TRACE") throw new Rejection(405, "TRACE would send a secret back");
  // A part of a compressed body cannot be unpacked.
  const isReadable = (coding: string) => !headers.range && /^(gzip|br)(;|$)/.test(coding);
  outgoing.headers = rewrite(without(outgoing.headers, ["sec-websocket-extensions"]), (name, value) =>
    name === "accept-encoding"
      ? listIn(value.replace(/\s+/g, " ").replace(/ ?; ?/g, ";")).filter(isReadable).join(", ") || "identity"
      : value,
  );
}
