import { fieldOf, procLink, procNumbers, procText } from "../kernel/proc.ts";
import { close, E, syscall } from "../kernel/syscall.ts";
import type { Members } from "../run/members.ts";
import { type Call, orRefuse, Refusal } from "./call.ts";

const F_DUPFD_CLOEXEC = 1030;
const TIDY_EVERY_MS = 100;

/** "socket:[INODE]" for the call's first argument. */
export const socketName = (call: Call): string => procLink(`${call.pid}/fd/${call.int(0)}`);

/** The caller's socket, for as long as the call lasts. */
export function borrowSocket(call: Call): number {
  const owner = Number(fieldOf(procText(`${call.pid}/status`), "Tgid") ?? call.pid);
  const socket = call.hold(syscall("pidfd_getfd", call.hold(syscall("pidfd_open", owner, 0)), call.int(0), 0));
  if (!call.isWaiting()) throw new Refusal(E.ESRCH);
  return socket;
}

/**
 * Where sockets cannot be borrowed, the supervisor makes them and keeps a copy of each until it is connected or
 * needs no more checks. A copy keeps a socket's port taken, so those that the command has closed are let go.
 */
export class SocketCopies {
  private readonly copies = new Map<string, { fd: number; seenAt: string }>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly members: Members) {}

  /** Answers a call of `socket` with this one. */
  give(call: Call, socket: number): void {
    const copy = { fd: orRefuse(syscall("fcntl", socket, F_DUPFD_CLOEXEC, 0)), seenAt: "" };
    this.copies.set(procLink(`self/fd/${socket}`), copy);
    this.timer ??= setInterval(() => this.tidy(), TIDY_EVERY_MS);
    copy.seenAt = `${call.pid}/fd/${call.answerWithFd(socket, call.int(1))}`;
  }

  take(call: Call): number {
    const name = socketName(call);
    const copy = this.copies.get(name);
    if (!copy) throw new Refusal(name.startsWith("socket:") ? E.EISCONN : name ? E.ENOTSOCK : E.EBADF);
    return call.hold(syscall("fcntl", copy.fd, F_DUPFD_CLOEXEC, 0));
  }

  drop(name: string): void {
    close(this.copies.get(name)?.fd ?? -1);
    this.copies.delete(name);
    if (this.copies.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }

  tidy(): void {
    const moved = [...this.copies].filter(([name, { seenAt }]) => procLink(seenAt) !== name);
    if (moved.length === 0) return;
    const paths = this.members.list().flatMap(({ pid }) => procNumbers(`${pid}/fd`).map((fd) => `${pid}/fd/${fd}`));
    const places = new Map(paths.map((path) => [procLink(path), path]));
    for (const [name, copy] of moved) {
      copy.seenAt = places.get(name) ?? "";
      if (!copy.seenAt) this.drop(name);
    }
  }

  clear(): void {
    for (const name of this.copies.keys()) this.drop(name);
  }
}
