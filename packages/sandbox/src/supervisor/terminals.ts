import { constants } from "node:fs";
import { fieldOf, procLink, procNumbers, procText } from "../kernel/proc.ts";
import { E } from "../kernel/syscall.ts";
import type { Members } from "../run/members.ts";
import { ANSWERED, type Answer, type Call, PROCEED } from "./call.ts";

const { O_RDWR, O_NOCTTY, O_NONBLOCK } = constants;

const STREAMS = ["/dev/stdin", "/dev/stdout", "/dev/stderr"];

/** The index of the terminal that a path means to the caller, unless it is confine's own, which Landlock allows. */
export function terminalIndex({ pid }: Call, path: string): string | undefined {
  const fd = STREAMS.includes(path) ? STREAMS.indexOf(path) : /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path)?.[1];
  const name = fd === undefined ? path : procLink(`${pid}/fd/${fd}`);
  const index = /^\/dev\/pts\/(\d+)$/.exec(name)?.[1];
  return index && STREAMS.every((_, own) => procLink(`self/fd/${own}`) !== name) ? index : undefined;
}

/** The index of the terminal whose master side a process has open as `fd`. */
const masterIndex = (pid: number, fd: number): string | undefined =>
  procLink(`${pid}/fd/${fd}`).endsWith("/ptmx") ? fieldOf(procText(`${pid}/fdinfo/${fd}`), "tty-index") : undefined;

const masterIn = (pid: number, index: string): number | undefined =>
  procNumbers(`${pid}/fd`).find((fd) => masterIndex(pid, fd) === index);

/** Holding the master is the proof that the run made a terminal. */
function openSlave(call: Call, holder: number, master: number, flags: number): Answer {
  const index = masterIndex(holder, master);
  if (index === undefined) return -E.ENOTTY;
  const slave = call.open(`/dev/pts/${index}`, O_RDWR | O_NOCTTY | (flags & O_NONBLOCK));
  // The master could have been closed and its index given to a terminal of the user's. An open slave keeps its index.
  if (masterIndex(holder, master) !== index) return -E.EIO;
  call.answerWithFd(slave, flags);
  return ANSWERED;
}

/** TIOCGPTPEER. Landlock closes /dev/pts, which holds the user's other terminals, so the supervisor opens it. */
export const openPeer = (call: Call): Answer => openSlave(call, call.pid, call.int(0), call.int(2));

export function openByName(call: Call, index: string, flags: number, members: Members): Answer {
  const own = masterIn(call.pid, index);
  if (own !== undefined) return openSlave(call, call.pid, own, flags);
  for (const { pid } of members.list()) {
    const master = masterIn(pid, index);
    if (master !== undefined) return openSlave(call, pid, master, flags);
  }
  return PROCEED;
}
