import { AT_FDCWD, O_CLOEXEC } from "@paddock/sys";
import { AF_UNIX, SOCK_STREAM } from "../kernel/channel.ts";
import { AF_INET, AF_INET6, LARGEST_ADDRESS, parseAddress } from "../kernel/inet.ts";
import { pinExact } from "../kernel/pin-exact.ts";
import { close, E, pathToFd, syscall } from "../kernel/syscall.ts";
import { identityOf } from "../plan/streams.ts";
import type { Policy } from "../policy.ts";
import { acceptFor } from "./accept.ts";
import { ANSWERED, type Answer, type Call, type Handlers, orRefuse, PROCEED } from "./call.ts";
import { connectFor, type Destination } from "./connect.ts";
import { fileKey, type Listening, listeningSockets } from "./listening-sockets.ts";
import type { LoopbackGuard } from "./loopback-guard.ts";
import { pinPath } from "./pin.ts";
import { borrowSocket, type SocketCopies, socketName } from "./socket-copies.ts";
import { type Later, socketOption } from "./waiting.ts";

const SO_TYPE = 3;

export interface Network {
  /** Where the network is narrowed, and the run has no namespace of its own for it. */
  guard?: LoopbackGuard;
  /** Where it has one: a sock_diag socket that was made in there. */
  netlink?: number;
}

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
export function socketHandlers(
  policy: Policy,
  { guard, netlink }: Network,
  copies: SocketCopies | undefined,
  later: Later,
): Handlers {
  const listensInside = guard?.listensInside ?? new Set<string>();
  const socketOf = (call: Call) => (copies ? copies.take(call) : borrowSocket(call));

  function unlessInside(isAddressed: (socket: Listening) => boolean): number {
    const addressed = listeningSockets(netlink).filter(isAddressed);
    // Programs take this for a stale socket file, as they should.
    if (addressed.length === 0) return -E.ECONNREFUSED;
    return addressed.every(({ inode }) => listensInside.has(`socket:[${inode}]`)) ? 0 : -E.EACCES;
  }

  function checked(call: Call, address: Buffer, type: number): Destination {
    const endpoint = guard && parseAddress(address);
    if (endpoint) return guard.destination(endpoint);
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
    const socket = socketOf(call);
    // The copy of a server that the command has closed would still listen.
    if (guard) copies?.tidy();
    const type = Number(socketOption(socket, SO_TYPE)[0]);
    connectFor(call, socket, checked(call, call.bytes(1, call.int(2)), type), later, (result) => {
      if (type === SOCK_STREAM && (result === 0 || result === -E.EINPROGRESS)) copies?.drop(name);
      call.answer(result);
    });
    return ANSWERED;
  }

  function socket(call: Call): Answer {
    const made = call.hold(syscall("socket", call.int(0), call.int(1) | O_CLOEXEC, call.int(2)));
    if ([AF_INET, AF_INET6].includes(call.int(0))) guard?.tieToLoopback(made);
    if (copies) copies.give(call, made);
    else call.answerWithFd(made, call.int(1));
    return ANSWERED;
  }

  return {
    socket,
    connect,
    accept: guard && ((call) => acceptFor(call, socketOf(call), 0, guard, later)),
    accept4: guard && ((call) => acceptFor(call, socketOf(call), call.int(3), guard, later)),
    listen(call) {
      const name = socketName(call);
      listensInside.add(name);
      if (!guard) copies?.drop(name);
      return PROCEED;
    },
    bind() {
      copies?.tidy();
      return PROCEED;
    },
  };
}
