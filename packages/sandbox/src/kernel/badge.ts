import { badgeOf } from "@paddock/sys";
import { must, struct } from "./syscall.ts";

const RLIMIT_LOCKS = 10;

export function takeBadge(): void {
  const lower = badgeOf("self") - 1;
  if (lower < 0) throw new Error("the limit on file locks (ulimit -x) is 0");
  must("prlimit64", 0, RLIMIT_LOCKS, struct(lower, lower), 0);
}
