import { O_CLOEXEC } from "@paddock/sys";
import { E, must, struct, syscall } from "./syscall.ts";

export const AF_UNIX = 1;
export const SOCK_STREAM = 1;
export const SOCK_SEQPACKET = 5;
export const SOL_SOCKET = 1;
const SCM_RIGHTS = 1;
const MSG_DONTWAIT = 0x40;
const MSG_NOSIGNAL = 0x4000;
const MSG_CMSG_CLOEXEC = 0x40000000;
const LARGEST_MESSAGE = 16384;

/** Two connected ends that carry whole messages: a JSON value, and with it at most one descriptor. */
export function openChannel(): [number, number] {
  const ends = Buffer.alloc(8);
  must("socketpair", AF_UNIX, SOCK_SEQPACKET | O_CLOEXEC, 0, ends);
  return [ends.readInt32LE(0), ends.readInt32LE(4)];
}

/** A `struct cmsghdr` that carries one descriptor. */
const attachment = (fd: number) => new Int32Array([20, 0, SOL_SOCKET, SCM_RIGHTS, fd, 0]);

const header = (body: Buffer, control?: Int32Array) =>
  struct(0, 0, struct(body, body.length), 1, control ?? 0, control?.byteLength ?? 0, 0);

/** False where the other end is closed. */
export function send(channel: number, value: unknown, fd?: number): boolean {
  const message = header(Buffer.from(JSON.stringify(value)), fd === undefined ? undefined : attachment(fd));
  return syscall("sendmsg", channel, message, MSG_NOSIGNAL) >= 0;
}

/** The next message; its `fd` is -1 where it carries none. */
export function receive<T>(channel: number): { value: T; fd: number } | "empty" | "closed" {
  const body = Buffer.allocUnsafe(LARGEST_MESSAGE);
  const control = attachment(-1);
  const size = syscall("recvmsg", channel, header(body, control), MSG_CMSG_CLOEXEC | MSG_DONTWAIT);
  if (size <= 0) return size === -E.EAGAIN ? "empty" : "closed";
  return { value: JSON.parse(body.toString("utf8", 0, size)), fd: control[4] ?? -1 };
}
