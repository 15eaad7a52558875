import { close, syscall } from "./syscall.ts";

/** Whether a descriptor can be taken from another process. Docker refuses that. */
export function canBorrowDescriptors(): boolean {
  const self = syscall("pidfd_open", process.pid, 0);
  const copy = syscall("pidfd_getfd", self, self, 0);
  [self, copy].forEach(close);
  return copy >= 0;
}
