// The inner stage: a second Node, started with an empty environment, that confines itself and then runs the command.
import { readFileSync } from "node:fs";
import { toFailure } from "@paddock/cli";
import { receive, send } from "../kernel/channel.ts";
import type { SocketKind } from "../kernel/inet.ts";
import { resetSignals } from "../kernel/signals.ts";
import { ANY_CHILD, exec, hasChildren, nextChange, spawn, WNOHANG, WUNTRACED } from "../kernel/spawn.ts";
import { close, must, SIG, syscall } from "../kernel/syscall.ts";
import { watch } from "../kernel/watch.ts";
import { findAndStart } from "./find-program.ts";
import { lockIn } from "./lock-in.ts";
import { CHANNEL_FD, type Order, type Report, STDERR_FD, type StagePlan } from "./protocol.ts";

const PR_SET_PDEATHSIG = 1;
const PR_SET_DUMPABLE = 4;
const CLOSE_RANGE_CLOEXEC = 4;
const F_SETFD = 2;

/** As process 1 of a namespace the stage stays. Otherwise it becomes the command. */
const isInit = process.pid === 1;

/** Skips Node's own exit, which takes time and puts the terminal's settings back. */
const exit = () => syscall("exit_group", 0) as never;

/** Nobody hears a report once confine is gone or has given up, and then nothing more may run. */
function report(message: Report, fd?: number): void {
  if (!send(CHANNEL_FD, message, fd)) exit();
  if (fd !== undefined) close(fd);
}

/** The command gets the three standard streams, which Node has marked to be closed, and no other descriptor. */
function arrangeDescriptors(): void {
  must("dup3", STDERR_FD, 2, 0);
  close(STDERR_FD);
  for (const fd of [0, 1]) must("fcntl", fd, F_SETFD, 0);
  must("close_range", 3, 0xffffffff, CLOSE_RANGE_CLOEXEC);
}

let command: number | undefined;

function reap(): void {
  const flags = WUNTRACED | WNOHANG;
  for (let next = nextChange(ANY_CHILD, flags); next; next = nextChange(ANY_CHILD, flags)) {
    if (next.pid !== command) continue;
    report({ kind: "changed", change: next.change, wasLast: "code" in next.change && !hasChildren() });
    if (!("stoppedBy" in next.change)) exit();
  }
}

/** As process 1: reaps orphans, and tells exactly how the command stops and ends. Leaving ends every other process. */
function attend(pid: number): void {
  command = pid;
  // Whoever is at the other end of a pipe must see it close when the command closes it.
  [0, 1, 2].forEach(close);
  // Nor may the work folder seem to be in use once the command has left it.
  process.chdir("/");
  report({ kind: "started" }, must("pidfd_open", command, 0));
  reap();
}

function carryOut(plan: StagePlan): void {
  arrangeDescriptors();
  // Node's other threads are not confined, and keep the capabilities that bwrap lent, since a thread can drop only its
  // own. So the command must never get at this process's memory or descriptors.
  if (isInit) must("prctl", PR_SET_DUMPABLE, 0);
  const listener = lockIn(plan);
  process.chdir(plan.cwd);
  report({ kind: "confined" }, listener);
  if (isInit) attend(findAndStart(plan, spawn));
  else findAndStart(plan, exec);
}

function makeSocket(kind: SocketKind): void {
  const socket = syscall("socket", ...kind);
  if (socket < 0) report({ kind: "socket", errno: -socket });
  else report({ kind: "socket" }, socket);
}

function takeOrders(): void {
  for (let message = receive<Order>(CHANNEL_FD); message !== "empty"; message = receive<Order>(CHANNEL_FD)) {
    if (message === "closed") exit();
    else if (message.value === "plan") carryOut(JSON.parse(readFileSync(message.fd, "utf8")));
    else makeSocket(message.value.socket);
  }
}

function orFail(action: () => void): void {
  try {
    action();
  } catch (error) {
    const { subject, problem, status } = toFailure(error);
    report({ kind: "failed", subject: subject.slice(0, 1000), problem, status });
    exit();
  }
}

// From Node 22 on, the event loop registers descriptors through io_uring, and aborts where the filter refuses that.
// So all that process 1 ever watches is registered before the first order, and so before the filter is in place.
orFail(() => {
  must("prctl", PR_SET_PDEATHSIG, SIG.SIGKILL);
  resetSignals();
  if (isInit) process.on("SIGCHLD", reap);
  watch(CHANNEL_FD, () => orFail(takeOrders));
});
