import { type Folder, sleep, tryLock, unless, waitForLock } from "@paddock/sys";

const LONGEST_WAIT_MS = 10_000;

/**
 * Has runs from different forks take turns at one folder, a file at a time, so that each merges into what the other
 * wrote. The folder is the user's, who may hold its lock for reasons of their own, so after one long wait it goes on.
 */
export function turnsAt({ fd }: Folder): <T>(action: () => T) => T {
  let isLocking = true;
  return (action) => {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    while (isLocking) {
      const isMine = unless(["EBADF", "ENOLCK", "ENOTSUP"], () => tryLock(fd, "exclusive"));
      if (isMine) break;
      isLocking = isMine === false && performance.now() < deadline;
      sleep(1);
    }
    try {
      return action();
    } finally {
      if (isLocking) waitForLock(fd, "released");
    }
  };
}
