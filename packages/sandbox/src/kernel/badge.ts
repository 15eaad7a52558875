import { procText } from "./proc.ts";
import { must, struct } from "./syscall.ts";

const RLIMIT_LOCKS = 10;
const PLENTY = 2 ** 31;

/**
 * The hard limit on file locks, which Linux keeps but does not enforce. A process without capabilities can only lower
 * it and hands it to its children, so it tells a run's processes from all others that confine starts.
 */
export function badgeOf(pid: number | "self"): number {
  const limit = /^Max file locks +\S+ +(\d+)/m.exec(procText(`${pid}/limits`))?.[1];
  return Math.min(Number(limit ?? PLENTY), PLENTY);
}

export function takeBadge(): void {
  const lower = badgeOf("self") - 1;
  if (lower < 0) throw new Error("the limit on file locks (ulimit -x) is 0");
  must("prlimit64", 0, RLIMIT_LOCKS, struct(lower, lower), 0);
}
