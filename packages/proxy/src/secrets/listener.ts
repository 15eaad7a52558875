// Without TLS, only the kernel can say who is at the other end. While the real server is down, any sandbox that shares
// the host's loopback can take its port.
import type { Socket } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import { badgeOf, isMac, procLink, procNumbers, procText } from "@paddock/sys";
import type { Context } from "../context.ts";
import { Rejection } from "../serve/rejection.ts";

const LISTENING = "0A";
/** What a sandbox's supervisor holds. It keeps copies of its command's sockets, so it vouches for none. */
const SUPERVISING = "anon_inode:seccomp notify";
/** A server may be handing the connection to a worker, and then no process holds it. */
const [TRIES, PAUSE_MS] = [4, 25];

const inHex = (port = 0): string => `:${port.toString(16).toUpperCase().padStart(4, "0")}`;

/** The sockets that listen at a connection's port, and then its other end. */
function socketsBehind({ localPort, remotePort }: Socket) {
  const [own, theirs] = [inHex(localPort), inHex(remotePort)];
  const rows = (procText("net/tcp") + procText("net/tcp6")).split("\n").filter((row) => row.includes(theirs));
  return rows.flatMap((row) => {
    const [, local = "", remote = "", state, , , , uid, , inode] = row.trim().split(/ +/);
    const listens = state === LISTENING;
    return local.endsWith(theirs) && (listens || remote.endsWith(own)) ? { listens, uid: Number(uid), inode } : [];
  });
}

const heldBy = (pid: number): string[] => procNumbers(`${pid}/fd`).map((fd) => procLink(`${pid}/fd/${fd}`));

/** The process that was last found to be a server, which is likely to be the next. */
let lastServer = 0;

function isHostsServer(socket: Socket): boolean {
  const sockets = socketsBehind(socket);
  if (!sockets.some(({ listens }) => listens)) return false;
  // A sandbox cannot make another user's socket. One with no inode waits in a listener's queue.
  const mine = sockets.filter(({ uid, inode }) => uid === process.geteuid?.() && inode !== "0");
  const unexplained = new Set(mine.map(({ inode }) => `socket:[${inode}]`));
  if (unexplained.size === 0) return true;
  const [pids, ownBadge] = [procNumbers("").reverse(), badgeOf("self")];
  const confined = new Set(pids.filter((pid) => badgeOf(pid) < ownBadge));
  if ([...confined].flatMap(heldBy).some((name) => unexplained.has(name))) return false;
  // A process can hide what it holds, so it is not enough that no sandbox is seen to.
  for (const pid of [lastServer, ...pids].filter((each) => pids.includes(each) && !confined.has(each))) {
    const held = heldBy(pid);
    if (held.includes(SUPERVISING)) continue;
    for (const name of held) if (unexplained.delete(name)) lastServer = pid;
    if (unexplained.size === 0) return true;
  }
  return false;
}

/** Ends a connection to the loopback, unless it leads to a program outside every sandbox. */
export async function requireHostsServer({ reach }: Context, socket: Socket): Promise<void> {
  // macOS does not say who listens, but there only a sandbox with an open network can take a port.
  if (isMac && reach !== "everything") return;
  for (let tries = isMac ? 0 : TRIES; tries > 0; tries--) {
    if (isHostsServer(socket)) return;
    await pause(PAUSE_MS);
  }
  const { remotePort } = socket;
  socket.destroy();
  const remedy = isMac ? "narrow the network, or use https" : "start the server outside, or use https";
  throw new Rejection(502, `a sandbox may be what listens at port ${remotePort}, so it gets no secret; ${remedy}`);
}
