import { Failure } from "@paddock/cli";
import { isMac, native } from "@paddock/sys";
import { AF_UNIX } from "../kernel/channel.ts";
import { STREAM_NAMES } from "../plan/streams.ts";
import type { Policy } from "../policy.ts";

const getsockname = native("int getsockname(int, void *, void *)");

function isNetworkSocket(fd: number): boolean {
  const address = Buffer.alloc(2);
  // On macOS an address starts with its length.
  return getsockname(fd, address, Int32Array.of(address.length)) === 0 && address[isMac ? 1 : 0] !== AF_UNIX;
}

/** A socket that the command inherits stays in the host's network, and can be disconnected and aimed anew. */
export function refuseNetworkStreams({ hostPorts }: Policy): void {
  const name = hostPorts && STREAM_NAMES.find((_, fd) => isNetworkSocket(fd));
  if (name) throw new Failure(name, "is a network socket, which would lead around --net", "pipe it through `cat`");
}
