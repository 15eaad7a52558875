import { blockOf, dotted, isAddress, kindOf } from "./address.ts";

/** Where a client wants to go. The host is canonical. */
export interface Target {
  host: string;
  port: number;
}

const MAX_NAME = 253;
const NAME = /^[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*$/;

function hostnameOf(authority: string): string | undefined {
  try {
    return new URL(`http://${authority}`).hostname;
  } catch {
    return undefined;
  }
}

function canonicalIPv6(text: string): string | undefined {
  // The zone picks an interface, and is no part of the address.
  const bare = /^\[.*\]$/.test(text) ? text.slice(1, -1) : text;
  const digits = /^([\da-f:.]+)(%[\w.-]+)?$/i.exec(bare)?.[1];
  const address = digits && hostnameOf(`[${digits}]`)?.slice(1, -1);
  if (!address) return undefined;
  const { first } = blockOf(address);
  return first >> 32n === 0xffffn ? dotted(first) : address;
}

/**
 * The one spelling of a host: a name in lower-case ASCII without a final dot, a dotted IPv4 address, or a shortest
 * IPv6 address without brackets. Undefined for what is no host.
 */
export function canonicalHost(text: string): string | undefined {
  if (text.length > 4 * MAX_NAME) return undefined;
  if (text.includes(":")) return canonicalIPv6(text);
  // The URL parser would take these for the end of the host, decode them or drop them.
  if (/[\0- /\\?#@%[\]]/.test(text)) return undefined;
  const host = hostnameOf(text)?.replace(/\.$/, "");
  return host && host.length <= MAX_NAME && NAME.test(host) ? host : undefined;
}

/** Whether a host, in any spelling, is the machine's loopback without being looked up. */
export function isLoopback(text: string): boolean {
  const host = canonicalHost(text) ?? "";
  return host === "localhost" || (isAddress(host) && kindOf(host) === "loopback");
}

/** Splits `HOST:REST`, `[IPv6]:REST`, or a host alone. */
export function splitPort(text: string): [host: string, port: string | undefined] {
  const colon = text.lastIndexOf(":");
  const hasPort = text.startsWith("[") ? colon > text.indexOf("]") : colon >= 0 && colon === text.indexOf(":");
  return hasPort ? [text.slice(0, colon), text.slice(colon + 1)] : [text, undefined];
}

export function portOf(text: string): number | undefined {
  const port = /^\d{1,5}$/.test(text) ? Number(text) : 0;
  return port > 0 && port < 65536 ? port : undefined;
}

/** `HOST:PORT`, or `HOST` alone where there is a usual port. */
export function parseAuthority(text: string, usualPort?: number): Target | undefined {
  const [hostText, portText] = splitPort(text);
  const host = canonicalHost(hostText);
  const port = portText === undefined ? usualPort : portOf(portText);
  return host && port ? { host, port } : undefined;
}

export const bracketed = (host: string): string => (host.includes(":") ? `[${host}]` : host);

export const showTarget = ({ host, port }: Target): string => `${bracketed(host)}:${port}`;

/** The shortest word of a host list that allows a target, and no other service of a machine nearby. */
export function wordFor(target: Target): string {
  const isWeb = target.port === 443 || target.port === 80;
  return isWeb && target.host.includes(".") && !isAddress(target.host) ? target.host : showTarget(target);
}
