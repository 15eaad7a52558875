import { E, syscall } from "../kernel/syscall.ts";
import type { Call } from "./call.ts";
import { blocks, type Later, patienceOf, SO_SNDTIMEO, withoutBlocking } from "./waiting.ts";

const UNFINISHED = [-E.EINPROGRESS, -E.EALREADY, -E.EAGAIN];
const LONGEST_PAUSE_MS = 10;

export interface Destination {
  address: Buffer;
  /** For an address that can change hands: asked before each try, and gives 0 or a negated error number. */
  objection?(): number;
  afterTry?(socket: number): void;
}

export function tryToConnect(socket: number, to: Destination): number {
  const objection = to.objection?.();
  if (objection) return objection;
  const result = withoutBlocking(socket, () => syscall("connect", socket, to.address, to.address.length));
  to.afterTry?.(socket);
  return result;
}

/** Connects the caller's socket and gives `done` the result. For a blocking socket it tries until there is one. */
export function connectFor(call: Call, socket: number, to: Destination, later: Later, done: (result: number) => void) {
  if (!blocks(socket)) return done(tryToConnect(socket, to));
  const patience = patienceOf(call, socket, SO_SNDTIMEO);

  /** Undefined while the caller is to go on waiting. */
  function outcome(): number | undefined {
    let result = tryToConnect(socket, to);
    // Over loopback, the handshake is done by now.
    if (result === -E.EINPROGRESS) result = tryToConnect(socket, to);
    return UNFINISHED.includes(result) ? patience(result === -E.EAGAIN ? result : -E.EINPROGRESS) : result;
  }

  function attempt(pause: number): void {
    const result = outcome();
    if (result === undefined) later(pause, () => attempt(Math.min(pause + 1, LONGEST_PAUSE_MS)));
    else done(result);
  }
  attempt(1);
}
