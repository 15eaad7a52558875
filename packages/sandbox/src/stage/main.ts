// The inner stage: a second Node, started with an empty environment, that confines itself and then runs the command.
import { readFileSync } from "node:fs";
import { toFailure } from "@paddock/cli";
import { receive, send } from "../kernel/channel.ts";
import { resetSignals } from "../kernel/signals.ts";
import { ANY_CHILD, exec, nextChange, spawn, WUNTRACED } from "../kernel/spawn.ts";
import { close, must, SIG, syscall } from "../kernel/syscall.ts";
import { findAndStart } from "./find-program.ts";
import { lockIn } from "./lock-in.ts";
import { CHANNEL_FD, type Report, STDERR_FD, type StagePlan } from "./protocol.ts";

const PR_SET_PDEATHSIG = 1;
const PR_SET_DUMPABLE = 4;
const CLOSE_RANGE_CLOEXEC = 4;
const F_SETFD = 2;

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

/** As process 1: reaps orphans, and tells exactly how the command stops and ends. Leaving ends every other process. */
function attend(command: number): void {
  // Whoever is at the other end of a pipe must see it close when the command closes it.
  [0, 1, 2].forEach(close);
  report({ kind: "started" }, must("pidfd_open", command, 0));
  for (let next = nextChange(ANY_CHILD, WUNTRACED); next; next = nextChange(ANY_CHILD, WUNTRACED)) {
    if (next.pid !== command) continue;
    report({ kind: "changed", change: next.change });
    if (!("stoppedBy" in next.change)) return;
  }
}

function run(): void {
  must("prctl", PR_SET_PDEATHSIG, SIG.SIGKILL);
  const message = receive(CHANNEL_FD, { waits: true });
  if (typeof message === "string") return;
  const plan: StagePlan = JSON.parse(readFileSync(message.fd, "utf8"));
  resetSignals();
  arrangeDescriptors();
  // Node's other threads are not confined, so the command must never get at this process's memory.
  if (plan.isInit) must("prctl", PR_SET_DUMPABLE, 0);
  const listener = lockIn(plan);
  process.chdir(plan.cwd);
  report({ kind: "confined" }, listener);
  if (plan.isInit) attend(findAndStart(plan, spawn));
  else findAndStart(plan, exec);
}

try {
  run();
} catch (error) {
  const { subject, problem, status } = toFailure(error);
  report({ kind: "failed", subject: subject.slice(0, 1000), problem, status });
}
exit();
