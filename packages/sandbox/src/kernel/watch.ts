import { koffi } from "@paddock/sys";
import { struct, syscall } from "./syscall.ts";

export const POLLIN = 1;
export const POLLERR = 8;
export const POLLHUP = 16;

const request = new Int32Array(2);
const timeout = struct(0, 0);

/** The events that `fd` shows, after waiting for one for at most the time given, which is less than a second. */
export function poll(fd: number, microseconds = 0): number {
  request.set([fd, POLLIN]);
  timeout[1] = BigInt(microseconds * 1000);
  return syscall("ppoll", request, 1, timeout, 0, 0) > 0 ? (request[1] ?? 0) >>> 16 : 0;
}

// koffi closes a handle that is collected, and a caller may keep no reference.
const watching = new Set<unknown>();

/** Calls `onReady` from the event loop whenever `fd` is readable or hung up. Returns the way to stop, which may be repeated. */
export function watch(fd: number, onReady: () => void): () => void {
  const handle = koffi().node.poll(fd, { readable: true }, onReady);
  watching.add(handle);
  return () => {
    watching.delete(handle);
    handle.close();
  };
}
