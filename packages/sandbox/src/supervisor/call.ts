import { AT_FDCWD, type BytePath, O_CLOEXEC } from "@paddock/sys";
import type { SyscallName } from "../kernel/numbers.ts";
import { ALL_SIGNALS, withBlocked } from "../kernel/signals.ts";
import { addressOf, close, E, struct, syscall } from "../kernel/syscall.ts";

const NOTIF_RECV = 0xc0502100;
const NOTIF_SEND = 0xc0182101;
const NOTIF_ID_VALID = 0x40082102;
const NOTIF_ADDFD = 0x40182103;
const FLAG_CONTINUE = 1;
const ADDFD_FLAG_SEND = 2;
const PATH_MAX = 4096;
const PAGE = 4096n;

/**
 * Lets the kernel carry out the call as it then stands. Memory and descriptors can have changed by then, so this
 * is right only where the decision rests on numbers in registers, or where Landlock has the last word.
 */
export const PROCEED = "proceed";
/** The handler has answered, or will. */
export const ANSWERED = "answered";
/** A result, or a negated error number. */
export type Answer = number | typeof PROCEED | typeof ANSWERED;

export type Handlers = Partial<Record<SyscallName, (call: Call) => Answer>>;

/** Thrown by a handler to make the call fail. It is no Error, since a stack trace would cost more than the call. */
export class Refusal {
  constructor(readonly errno: number) {}
}

export function orRefuse(result: number): number {
  if (result < 0) throw new Refusal(-result);
  return result;
}

const incoming = Buffer.alloc(80);
const outgoing = Buffer.alloc(24);
const text = Buffer.alloc(PATH_MAX);
const vectors = struct(0, 0, 0, 0, 0, 0);
const remoteVectors = vectors.subarray(2);

/** The calls that have descriptors open. */
const holders = new Set<Call>();

/** A system call that waits for the supervisor's answer. */
export class Call {
  private readonly data = Buffer.from(incoming);
  readonly number = this.data.readInt32LE(16);
  /** The calling thread. */
  readonly pid = this.data.readUInt32LE(8);
  private readonly held: number[] = [];

  private constructor(private readonly listener: number) {}

  /** Blocks unless the listener is readable. Undefined where the caller has been interrupted meanwhile. */
  static receive(listener: number): Call | undefined {
    return syscall("ioctl", listener, NOTIF_RECV, incoming.fill(0)) < 0 ? undefined : new Call(listener);
  }

  /** For calls that will never be answered. */
  static releaseAll(): void {
    for (const call of holders) call.release();
  }

  int(index: number): number {
    return this.data.readInt32LE(32 + 8 * index);
  }

  word(index: number): bigint {
    return this.data.readBigInt64LE(32 + 8 * index);
  }

  /** While this holds, `pid` has not passed to another process. */
  isWaiting(): boolean {
    return syscall("ioctl", this.listener, NOTIF_ID_VALID, this.data) === 0;
  }

  /** A copy of the memory that an argument points to. */
  bytes(index: number, size: number): Buffer {
    const copy = Buffer.alloc(size);
    if (size > 0 && this.read(index, copy) < size) throw new Refusal(E.EFAULT);
    return copy;
  }

  string(index: number): BytePath {
    const size = this.read(index, text);
    const end = text.indexOf(0);
    if (end < 0 || end >= size) throw new Refusal(size < PATH_MAX ? E.EFAULT : E.ENAMETOOLONG);
    return text.toString("latin1", 0, end);
  }

  /** Fills the memory that an argument points to. */
  write(index: number, from: ArrayBufferView): void {
    const size = from.byteLength;
    if (!this.isWaiting()) throw new Refusal(E.ESRCH);
    const count = syscall("process_vm_writev", this.pid, struct(from, size), 1, struct(this.word(index), size), 1, 0);
    if (count < size) throw new Refusal(E.EFAULT);
  }

  /** Takes the result of an open. The descriptor is closed once the call is answered. */
  hold(result: number): number {
    this.held.push(orRefuse(result));
    holders.add(this);
    return result;
  }

  open(path: string, flags: number): number {
    return this.hold(syscall("openat", AT_FDCWD, path, flags | O_CLOEXEC));
  }

  answer(answer: number | typeof PROCEED): void {
    this.data.copy(outgoing.fill(0), 0, 0, 8);
    if (answer === PROCEED) outgoing.writeUInt32LE(FLAG_CONTINUE, 20);
    else outgoing.writeInt32LE(answer, answer < 0 ? 16 : 8);
    while (syscall("ioctl", this.listener, NOTIF_SEND, outgoing) === -E.EINTR);
    this.release();
  }

  /** Answers with a copy of a descriptor, as if the call had opened it, and returns its number there. */
  answerWithFd(fd: number, flags: number): number {
    this.data.copy(outgoing.fill(0), 0, 0, 8);
    outgoing.writeUInt32LE(ADDFD_FLAG_SEND, 8);
    outgoing.writeInt32LE(fd, 12);
    outgoing.writeInt32LE(flags & O_CLOEXEC, 20);
    // Interrupted, the kernel would take the call for answered, with a result of 0.
    const number = orRefuse(withBlocked(ALL_SIGNALS, () => syscall("ioctl", this.listener, NOTIF_ADDFD, outgoing)));
    this.release();
    return number;
  }

  private release(): void {
    this.held.splice(0).forEach(close);
    holders.delete(this);
  }

  /** Reads in two parts, since a string may end just before a page that does not exist. */
  private read(index: number, into: Buffer): number {
    const [address, size] = [this.word(index), BigInt(into.length)];
    const toPageEnd = PAGE - (address & (PAGE - 1n));
    const first = toPageEnd < size ? toPageEnd : size;
    vectors.set([addressOf(into), size, address, first, address + first, size - first]);
    const count = orRefuse(syscall("process_vm_readv", this.pid, vectors, 1, remoteVectors, 2, 0));
    if (!this.isWaiting()) throw new Refusal(E.ESRCH);
    return count;
  }
}
