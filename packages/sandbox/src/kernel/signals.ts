import { SIG, struct, syscall } from "./syscall.ts";

const SIG_BLOCK = 0;
const SIG_SETMASK = 2;
const SET_SIZE = 8;

export const bitOf = (signal: number): bigint => 1n << BigInt(signal - 1);

/**
 * Undoes what Node does to signals: it ignores SIGPIPE and SIGXFSZ, which a program that it runs would inherit,
 * and it opens its debugger on SIGUSR1.
 */
export function resetSignals(): void {
  const byDefault = struct(0, 0, 0, 0);
  for (let signal = 1; signal <= SIG.SIGSYS; signal++) syscall("rt_sigaction", signal, byDefault, 0, SET_SIZE);
  syscall("rt_sigprocmask", SIG_SETMASK, struct(0), 0, SET_SIZE);
}

export const ALL_SIGNALS = -1n;

/** Runs an action with a set of signals kept from this thread. */
export function withBlocked<T>(signals: bigint, action: () => T): T {
  const before = struct(0);
  syscall("rt_sigprocmask", SIG_BLOCK, struct(signals), before, SET_SIZE);
  const result = action();
  syscall("rt_sigprocmask", SIG_SETMASK, before, 0, SET_SIZE);
  return result;
}
