import { constants } from "node:fs";
import type { Members } from "../run/members.ts";
import { type Answer, type Call, type Handlers, PROCEED } from "./call.ts";
import { isSharedMemory, SharedMemory } from "./shared-memory.ts";
import { openByName, openPeer, terminalIndex } from "./terminals.ts";

/** Memory that cannot be read names nothing that is served here. The kernel then gives its own answer. */
function pathAt(call: Call, index: number): string {
  try {
    return call.string(index);
  } catch {
    return "";
  }
}

/** Serves the run's own part of /dev/shm and /dev/pts. Every other path goes on to Landlock. */
export function deviceHandlers(members: Members, isHostsShm: boolean, atEnd: (() => void)[]): Handlers {
  const memory = new SharedMemory();
  const isServed = (path: string) => !isHostsShm && isSharedMemory(path);
  atEnd.push(() => memory.clear());

  const open =
    (at: number) =>
    (call: Call): Answer => {
      const [path, flags] = [pathAt(call, at), call.int(at + 1)];
      if (isServed(path) && !(flags & constants.O_WRONLY)) return memory.open(call, path, flags, call.int(at + 2));
      const index = terminalIndex(call, path);
      return index === undefined ? PROCEED : openByName(call, index, flags, members);
    };

  const link =
    (fromAt: number, toAt: number) =>
    (call: Call): Answer => {
      const from = pathAt(call, fromAt);
      const to = isServed(from) ? pathAt(call, toAt) : "";
      return isServed(to) ? memory.link(from, to) : PROCEED;
    };

  const unlink =
    (at: number) =>
    (call: Call): Answer => {
      const path = pathAt(call, at);
      return isServed(path) ? memory.unlink(path) : PROCEED;
    };

  return {
    open: open(0),
    openat: open(1),
    link: link(0, 1),
    linkat: link(1, 3),
    unlink: unlink(0),
    unlinkat: unlink(1),
    ioctl: openPeer,
  };
}
