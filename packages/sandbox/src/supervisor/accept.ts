import { O_CLOEXEC } from "@paddock/sys";
import { LARGEST_ADDRESS } from "../kernel/inet.ts";
import { E, syscall } from "../kernel/syscall.ts";
import { ANSWERED, type Answer, type Call, Refusal } from "./call.ts";
import type { LoopbackGuard } from "./loopback-guard.ts";
import { blocks, type Later, patienceOf, SO_RCVTIMEO, withoutBlocking } from "./waiting.ts";

/** How soon a caller that waits hears of a signal. A connection wakes it at once. */
const PAUSE_MS = 50;

/** Fills the caller's address and length, as the kernel would. */
function tellPeer(call: Call, peer: Buffer): void {
  if (call.word(1) === 0n) return;
  const room = call.bytes(2, 4).readInt32LE();
  if (room < 0) throw new Refusal(E.EINVAL);
  call.write(1, peer.subarray(0, room));
  call.write(2, Int32Array.of(peer.length));
}

/** Accepts a connection for the caller, and turns away those that the guard does not admit. */
export function acceptFor(call: Call, socket: number, flags: number, guard: LoopbackGuard, later: Later): Answer {
  const patience = blocks(socket) ? patienceOf(call, socket, SO_RCVTIMEO) : (whenLate: number) => whenLate;

  function outcome(): number | typeof ANSWERED | undefined {
    // A connection taken for a caller that has died would be lost to the server's other workers.
    while (call.isWaiting()) {
      const [peer, size] = [Buffer.alloc(LARGEST_ADDRESS), Int32Array.of(LARGEST_ADDRESS)];
      const fd = withoutBlocking(socket, () => syscall("accept4", socket, peer, size, flags | O_CLOEXEC));
      if (fd < 0) return fd === -E.EAGAIN ? patience(fd) : fd;
      if (guard.admits(fd, peer)) {
        call.hold(fd);
        tellPeer(call, peer.subarray(0, size[0]));
        call.answerWithFd(fd, flags);
        return ANSWERED;
      }
      guard.turnAway(fd);
    }
    return -E.ESRCH;
  }

  function attempt(): void {
    try {
      const result = outcome();
      if (result === undefined) later(PAUSE_MS, attempt, socket);
      else if (result !== ANSWERED) call.answer(result);
    } catch (error) {
      call.answer(error instanceof Refusal ? -error.errno : -E.EIO);
    }
  }
  attempt();
  return ANSWERED;
}
