import { AT_FDCWD } from "@paddock/sys";
import { AF_UNIX, SOCK_STREAM } from "../kernel/channel.ts";
import { pinExact } from "../kernel/pin-exact.ts";
import { close, E, pathToFd } from "../kernel/syscall.ts";
import { identityOf } from "../plan/streams.ts";
import type { Policy } from "../policy.ts";
import { ANSWERED, type Answer, type Call, type Handlers, orRefuse, PROCEED } from "./call.ts";
import { connectFor, type Destination, type Later, socketOption } from "./connect.ts";
import { fileKey, type Listening, listeningSockets } from "./listening-sockets.ts";
import { pinPath } from "./pin.ts";
import { borrowSocket, type SocketCopies, socketName } from "./socket-copies.ts";

const SO_TYPE = 3;
const LARGEST_ADDRESS = 128;

/** Whether a pinned file is one of the sockets that the user has opened to the command. */
function isGranted({ rules }: Policy, pinned: number): boolean {
  return rules.some(({ path, access }) => {
    if (access !== "socket") return false;
    const fd = pinExact(path);
    const isSame = fd >= 0 && identityOf(fd) === identityOf(pinned);
    close(fd);
    return isSame;
  });
}

/** Makes every connection on the command's behalf; to a UNIX socket only if it listens inside, or is granted. */
export function socketHandlers(policy: Policy, copies: SocketCopies | undefined, later: Later): Handlers {
  const listensInside = new Set<string>();

  function unlessInside(isAddressed: (socket: Listening) => boolean): number {
    const addressed = listeningSockets().filter(isAddressed);
    // Programs take this for a stale socket file, as they should.
    if (addressed.length === 0) return -E.ECONNREFUSED;
    return addressed.every(({ inode }) => listensInside.has(`socket:[${inode}]`)) ? 0 : -E.EACCES;
  }

  function checked(call: Call, address: Buffer, type: number): Destination {
    if (address.length <= 2 || address.readUInt16LE() !== AF_UNIX) return { address };
    const name = address.toString("latin1", 2);
    if (name.startsWith("\0")) {
      return { address, objection: () => unlessInside((socket) => socket.name === name && socket.type === type) };
    }
    const pinned = pinPath(call, AT_FDCWD, name.split("\0")[0] ?? "");
    if (!isGranted(policy, pinned)) {
      const key = fileKey(pinned, call.pid);
      orRefuse(unlessInside((socket) => socket.file === key));
    }
    // This address can only mean the socket that was checked.
    return { address: Buffer.concat([address.subarray(0, 2), Buffer.from(`${pathToFd(pinned)}\0`)]) };
  }

  // Even an Internet socket is connected here: by the time the call went on, its number could mean a UNIX socket.
  function connect(call: Call): Answer {
    if (call.int(2) < 0 || call.int(2) > LARGEST_ADDRESS) return -E.EINVAL;
    const name = copies ? socketName(call) : "";
    const socket = copies ? copies.take(call) : borrowSocket(call);
    const type = Number(socketOption(socket, SO_TYPE)[0]);
    connectFor(call, socket, checked(call, call.bytes(1, call.int(2)), type), later, (result) => {
      if (type === SOCK_STREAM && (result === 0 || result === -E.EINPROGRESS)) copies?.drop(name);
      call.answer(result);
    });
    return ANSWERED;
  }

  return {
    connect,
    listen(call) {
      const name = socketName(call);
      listensInside.add(name);
      copies?.drop(name);
      return PROCEED;
    },
    socket: (call) => copies?.make(call) ?? PROCEED,
    bind() {
      copies?.tidy();
      return PROCEED;
    },
  };
}
