import { constants } from "node:fs";
import { SOL_SOCKET } from "../kernel/channel.ts";
import { fieldOf, processOf, procText, signalSet } from "../kernel/proc.ts";
import { E, struct, syscall } from "../kernel/syscall.ts";
import { type Call, orRefuse } from "./call.ts";

const [F_GETFL, F_SETFL] = [3, 4];
export const [SO_RCVTIMEO, SO_SNDTIMEO] = [20, 21];
/** The kernel turns this into EINTR or a restart, as the signal's handler asks. */
const ERESTARTSYS = 512;

/** Runs an action after a pause, or sooner once `socket` is readable, unless the run has ended by then. */
export type Later = (milliseconds: number, action: () => void, socket?: number) => void;

export function socketOption(socket: number, option: number): BigInt64Array {
  const value = struct(0, 0);
  orRefuse(syscall("getsockopt", socket, SOL_SOCKET, option, value, Int32Array.of(value.byteLength)));
  return value;
}

export const blocks = (socket: number): boolean => !(syscall("fcntl", socket, F_GETFL) & constants.O_NONBLOCK);

/** The supervisor itself never blocks, since every other call would wait too. The socket's mode is put back. */
export function withoutBlocking<T>(socket: number, action: () => T): T {
  const flags = syscall("fcntl", socket, F_GETFL);
  syscall("fcntl", socket, F_SETFL, flags | constants.O_NONBLOCK);
  const result = action();
  syscall("fcntl", socket, F_SETFL, flags);
  return result;
}

/** A signal to the process goes to its first thread, unless that one blocks it. A stop is for every thread. */
function isSignalled({ pid }: Call): boolean {
  const status = procText(`${pid}/status`);
  const first = Number(fieldOf(status, "Tgid"));
  if (first !== pid && processOf(first)?.state === "T") return true;
  const shared = first === pid ? signalSet(status, "ShdPnd") : 0n;
  return ((signalSet(status, "SigPnd") | shared) & ~signalSet(status, "SigBlk")) !== 0n;
}

/** For a call that has no result yet, the returned function gives what ends the wait, or undefined to go on. */
export function patienceOf(call: Call, socket: number, timeout: number): (whenLate: number) => number | undefined {
  const [seconds = 0n, microseconds = 0n] = socketOption(socket, timeout);
  const deadline = Date.now() + (Number(seconds) * 1000 + Number(microseconds) / 1000 || Number.POSITIVE_INFINITY);
  let signalledTries = 0;
  return (whenLate) => {
    if (!call.isWaiting()) return -E.ESRCH;
    if (Date.now() >= deadline) return whenLate;
    // A signal that stays pending is not on its way to another thread.
    signalledTries = isSignalled(call) ? signalledTries + 1 : 0;
    return signalledTries > 1 ? -ERESTARTSYS : undefined;
  };
}
