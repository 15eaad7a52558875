import { withoutCapabilities } from "../kernel/capabilities.ts";
import { numberOf, type SyscallName } from "../kernel/numbers.ts";
import { E, syscall } from "../kernel/syscall.ts";
import { POLLHUP, POLLIN, poll, watch } from "../kernel/watch.ts";
import type { Duties } from "../plan/duties.ts";
import type { Policy } from "../policy.ts";
import { decidingRule } from "../rules.ts";
import type { Members } from "../run/members.ts";
import { ANSWERED, type Answer, Call, type Handlers, Refusal } from "./call.ts";
import { deviceHandlers } from "./devices.ts";
import { metadataHandlers } from "./metadata.ts";
import { processHandlers } from "./processes.ts";
import { SocketCopies } from "./socket-copies.ts";
import { type Network, socketHandlers } from "./sockets.ts";
import { sysvHandlers } from "./sysv-ipc.ts";
import { type Later, withoutBlocking } from "./waiting.ts";

const NOTIF_SET_FLAGS = 0x40082104;
const SYNC_WAKE_UP = 1;
/** Calls come in bursts, and waiting for the next one here is quicker than going round the event loop. */
const LINGER_MICROSECONDS = 500;
const LONGEST_TURN_MS = 2;
const CONNECT = numberOf("connect");

export interface Charge {
  policy: Policy;
  duties: Duties;
  members: Members;
  network: Network;
  /** Whether the command may change the metadata of this pinned file. */
  mayChange(fd: number): boolean;
}

/** The filter decides which of these are ever asked. */
function handlersFor(
  { policy, duties, members, network, mayChange }: Charge,
  later: Later,
  atEnd: (() => void)[],
): Handlers {
  const copies = duties.makesSockets ? new SocketCopies(members) : undefined;
  atEnd.push(() => copies?.clear());
  return {
    ...metadataHandlers(mayChange),
    ...processHandlers(members),
    ...socketHandlers(policy, network, copies, later),
    ...deviceHandlers(members, decidingRule(policy, "/dev/shm")?.access === "write", atEnd),
    ...sysvHandlers(atEnd),
  };
}

/** Whatever goes wrong on the way, the call is refused. */
function decide(call: Call, handler: Handlers[SyscallName]): Answer {
  try {
    return handler?.(call) ?? -E.ENOSYS;
  } catch (error) {
    return error instanceof Refusal ? -error.errno : ((error as NodeJS.ErrnoException).errno ?? -E.EIO);
  }
}

/** Answers the calls that the filter traps, from the event loop. Returns the way to stop, which frees all it made. */
export function supervise(listener: number, charge: Charge, onError: (error: unknown) => void): () => void {
  const atEnd: (() => void)[] = [];
  const cancellers = new Set<() => void>();
  // What the supervisor does for the command, it does with no more power than the command has.
  const humbly = withoutCapabilities();

  function act(action: () => void): void {
    try {
      humbly(action);
    } catch (error) {
      onError(error);
    }
  }

  const later: Later = (milliseconds, action, socket) => {
    function cancel(): void {
      cancellers.delete(cancel);
      clearTimeout(timer);
      stopWaking?.();
    }
    function wake(): void {
      cancel();
      act(action);
    }
    const timer = setTimeout(wake, milliseconds);
    // Watching a descriptor changes its mode, which the command shares.
    const stopWaking = socket === undefined ? undefined : withoutBlocking(socket, () => watch(socket, wake));
    cancellers.add(cancel);
  };

  const named = Object.entries(handlersFor(charge, later, atEnd));
  const handlers = new Map(named.map(([name, handler]) => [numberOf(name as SyscallName), handler]));

  function serve(): void {
    const turnEnds = Date.now() + LONGEST_TURN_MS;
    let events = poll(listener);
    for (; events & POLLIN && Date.now() < turnEnds; events = poll(listener, LINGER_MICROSECONDS)) {
      const call = Call.receive(listener);
      const answer = call ? decide(call, handlers.get(call.number)) : ANSWERED;
      if (answer !== ANSWERED) call?.answer(answer);
      // The other end of a new connection may be this very process.
      if (call?.number === CONNECT) break;
    }
    if (events & POLLHUP) stopWatching();
  }

  // Since Linux 6.6, caller and supervisor can hand one processor back and forth. Older kernels refuse, harmlessly.
  syscall("ioctl", listener, NOTIF_SET_FLAGS, SYNC_WAKE_UP);
  const stopWatching = watch(listener, () => act(serve));
  return () => {
    stopWatching();
    for (const cancel of cancellers) cancel();
    Call.releaseAll();
    for (const action of atEnd) action();
  };
}
