import { constants } from "node:fs";
import { SOL_SOCKET } from "../kernel/channel.ts";
import { fieldOf, procText, signalSet } from "../kernel/proc.ts";
import { E, struct, syscall } from "../kernel/syscall.ts";
import { type Call, orRefuse } from "./call.ts";

const [F_GETFL, F_SETFL] = [3, 4];
const SO_SNDTIMEO = 21;
/** The kernel turns this into EINTR or a restart, as the signal's handler asks. */
const ERESTARTSYS = 512;
const UNFINISHED = [-E.EINPROGRESS, -E.EALREADY, -E.EAGAIN];
const LONGEST_PAUSE_MS = 10;

/** Runs an action after a pause, unless the run has ended by then. */
export type Later = (milliseconds: number, action: () => void) => void;

export interface Destination {
  address: Buffer;
  /** For an address that can change hands: asked before each try, and gives 0 or a negated error number. */
  objection?(): number;
}

export function socketOption(socket: number, option: number): BigInt64Array {
  const value = struct(0, 0);
  orRefuse(syscall("getsockopt", socket, SOL_SOCKET, option, value, Int32Array.of(value.byteLength)));
  return value;
}

/** A signal to the process goes to its first thread, unless that one blocks it. */
function isSignalled({ pid }: Call): boolean {
  const status = procText(`${pid}/status`);
  const shared = Number(fieldOf(status, "Tgid")) === pid ? signalSet(status, "ShdPnd") : 0n;
  return ((signalSet(status, "SigPnd") | shared) & ~signalSet(status, "SigBlk")) !== 0n;
}

/**
 * Connects the caller's socket and gives `done` the result. The supervisor itself never blocks, since every other
 * call would wait too: for a blocking socket it tries again until the kernel has a result.
 */
export function connectFor(call: Call, socket: number, to: Destination, later: Later, done: (result: number) => void) {
  const connect = () => to.objection?.() || syscall("connect", socket, to.address, to.address.length);
  const flags = syscall("fcntl", socket, F_GETFL);
  if (flags & constants.O_NONBLOCK) return done(connect());
  const [seconds = 0n, microseconds = 0n] = socketOption(socket, SO_SNDTIMEO);
  const deadline = Date.now() + (Number(seconds) * 1000 + Number(microseconds) / 1000 || Number.POSITIVE_INFINITY);
  let signalledTries = 0;

  function tryOnce(): number {
    syscall("fcntl", socket, F_SETFL, flags | constants.O_NONBLOCK);
    const result = connect();
    syscall("fcntl", socket, F_SETFL, flags);
    return result;
  }

  /** Undefined while the caller is to go on waiting. */
  function outcome(): number | undefined {
    let result = tryOnce();
    // Over loopback, the handshake is done by now.
    if (result === -E.EINPROGRESS) result = tryOnce();
    if (!UNFINISHED.includes(result) || !call.isWaiting()) return result;
    if (Date.now() >= deadline) return result === -E.EAGAIN ? result : -E.EINPROGRESS;
    // A signal that stays pending is not on its way to another thread.
    signalledTries = isSignalled(call) ? signalledTries + 1 : 0;
    return signalledTries > 1 ? -ERESTARTSYS : undefined;
  }

  function attempt(pause: number): void {
    const result = outcome();
    if (result === undefined) later(pause, () => attempt(Math.min(pause + 1, LONGEST_PAUSE_MS)));
    else done(result);
  }
  attempt(1);
}
