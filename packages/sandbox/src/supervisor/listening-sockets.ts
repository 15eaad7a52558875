import { readSync, writeSync } from "node:fs";
import { type BytePath, O_CLOEXEC, withFd } from "@paddock/sys";
import { AF_UNIX } from "../kernel/channel.ts";
import { AF_INET, AF_INET6, AF_NETLINK, type Endpoint, hostAt, IPPROTO_TCP, type SocketKind } from "../kernel/inet.ts";
import { fieldOf, procText } from "../kernel/proc.ts";
import { syscall } from "../kernel/syscall.ts";

const [SOCK_RAW, NETLINK_SOCK_DIAG] = [3, 4];
const SOCK_DIAG_BY_FAMILY = 20;
const NLM_F_REQUEST_DUMP = 0x301;
const TCP_LISTEN = 10;
const SHOW_NAME_AND_VFS = 3;
const ATTRIBUTE = { name: 0, vfs: 1 };

/** A UNIX socket that listens, anywhere in this network namespace. */
export interface Listening {
  inode: number;
  type: number;
  /** An abstract name begins with a NUL. */
  name?: BytePath;
  /** Its file, as `fileKey` puts it. */
  file?: string;
}

const aligned = (size: number): number => (size + 3) & ~3;

function parse(message: Buffer): Listening {
  const socket: Listening = { type: message.readUInt8(17), inode: message.readUInt32LE(20) };
  for (let at = 32; at < message.length; at += aligned(message.readUInt16LE(at))) {
    const [kind, value] = [message.readUInt16LE(at + 2), message.subarray(at + 4, at + message.readUInt16LE(at))];
    if (kind === ATTRIBUTE.name) socket.name = value.toString("latin1");
    if (kind !== ATTRIBUTE.vfs) continue;
    const device = value.readUInt32LE(4);
    socket.file = `${device >>> 20}:${device & 0xfffff} ${value.readUInt32LE(0)}`;
  }
  return socket;
}

export const SOCK_DIAG: SocketKind = [AF_NETLINK, SOCK_RAW | O_CLOEXEC, NETLINK_SOCK_DIAG];

function dump<T>(netlink: number, request: number[], read: (message: Buffer) => T): T[] {
  const header = [16 + 4 * request.length, SOCK_DIAG_BY_FAMILY | (NLM_F_REQUEST_DUMP << 16), 0, 0];
  writeSync(netlink, Uint32Array.of(...header, ...request));
  const found: T[] = [];
  const reply = Buffer.allocUnsafe(32768);
  for (;;) {
    const size = readSync(netlink, reply);
    for (let at = 0; at < size; at += aligned(reply.readUInt32LE(at))) {
      if (reply.readUInt16LE(at + 4) !== SOCK_DIAG_BY_FAMILY) return found;
      found.push(read(reply.subarray(at, at + reply.readUInt32LE(at))));
    }
  }
}

/** Asks the kernel's sock_diag. Empty where the kernel lacks it, so that every connection is then refused. */
function onHost<T>(ask: (netlink: number) => T[]): T[] {
  const netlink = syscall("socket", ...SOCK_DIAG);
  return netlink < 0 ? [] : withFd(netlink, () => ask(netlink));
}

/** `netlink` is a sock_diag socket of the run's network namespace, where it has one. */
export function listeningSockets(netlink?: number): Listening[] {
  const ask = (fd: number) => dump(fd, [AF_UNIX, 1 << TCP_LISTEN, 0, SHOW_NAME_AND_VFS, 0, 0], parse);
  return netlink === undefined ? onHost(ask) : ask(netlink);
}

export function tcpListeners(): (Endpoint & { inode: number })[] {
  const ask = (netlink: number, family: number) =>
    dump(netlink, [family | (IPPROTO_TCP << 8), 1 << TCP_LISTEN, ...Array(12).fill(0)], (message) => ({
      family,
      host: hostAt(message, 24, family),
      port: message.readUInt16BE(20),
      inode: message.readUInt32LE(84),
    }));
  return onHost((netlink) => [...ask(netlink, AF_INET), ...ask(netlink, AF_INET6)]);
}

/** A file's device and inode as sock_diag gives them. On Btrfs and overlayfs, stat gives others. */
export function fileKey(fd: number, mountsOf: number): string {
  const info = procText(`self/fdinfo/${fd}`);
  const mount = new RegExp(`^${fieldOf(info, "mnt_id")} \\d+ (\\S+)`, "m").exec(procText(`${mountsOf}/mountinfo`));
  return `${mount?.[1]} ${BigInt.asUintN(32, BigInt(fieldOf(info, "ino") ?? 0))}`;
}
