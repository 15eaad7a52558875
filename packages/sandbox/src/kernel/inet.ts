import { O_CLOEXEC } from "@paddock/sys";
import { SOCK_STREAM } from "./channel.ts";
import { syscall } from "./syscall.ts";

export const [AF_INET, AF_INET6, AF_NETLINK] = [2, 10, 16];
export const IPPROTO_TCP = 6;
export const LARGEST_ADDRESS = 128;
const SOCK_NONBLOCK = 0x800;

/** The arguments of `socket`. */
export type SocketKind = [family: number, type: number, protocol: number];

/** Hosts are written as the 32 hex digits of an IPv6 address. Those of IPv4 are mapped into them. */
const MAPPED = "00000000000000000000ffff";
export const HOST = {
  any4: `${MAPPED}00000000`,
  loopback4: `${MAPPED}7f000001`,
  any6: "0".repeat(32),
  loopback6: "1".padStart(32, "0"),
};

export const isIpv4 = (host: string): boolean => host.startsWith(MAPPED);
export const isLoopback = (host: string): boolean => host === HOST.loopback6 || host.startsWith(`${MAPPED}7f`);

export const hostAt = (bytes: Buffer, at: number, family: number): string =>
  family === AF_INET ? MAPPED + bytes.toString("hex", at, at + 4) : bytes.toString("hex", at, at + 16);

export interface Endpoint {
  family: number;
  host: string;
  port: number;
}

export const endpointAt = (host: string, port: number): Endpoint => ({
  family: isIpv4(host) ? AF_INET : AF_INET6,
  host,
  port,
});

/** Undefined for an address of another family. */
export function parseAddress(address: Buffer): Endpoint | undefined {
  const whole = Buffer.concat([address], LARGEST_ADDRESS);
  const family = whole.readUInt16LE();
  if (family !== AF_INET && family !== AF_INET6) return undefined;
  return { family, host: hostAt(whole, family === AF_INET ? 4 : 8, family), port: whole.readUInt16BE(2) };
}

/** A `struct sockaddr_in` or `sockaddr_in6`. */
export function addressFor({ family, host, port }: Endpoint): Buffer {
  const address = Buffer.alloc(family === AF_INET ? 16 : 28);
  address.writeUInt16LE(family);
  address.writeUInt16BE(port, 2);
  if (family === AF_INET) address.write(host.slice(MAPPED.length), 4, "hex");
  else address.write(host, 8, "hex");
  return address;
}

export function ownEndpoint(socket: number): Endpoint | undefined {
  const address = Buffer.alloc(LARGEST_ADDRESS);
  syscall("getsockname", socket, address, Int32Array.of(address.length));
  return parseAddress(address);
}

/** A TCP socket for Node's own use. */
export const tcpKind = ({ family }: Endpoint): SocketKind => [family, SOCK_STREAM | SOCK_NONBLOCK | O_CLOEXEC, 0];
