import { openSync, readFileSync, writeSync } from "node:fs";
import { procText, systemError } from "@paddock/sys";
import { openChannel, send } from "../kernel/channel.ts";
import { endChild, nextChange, spawn } from "../kernel/spawn.ts";
import { close, memoryFile, pathToFd, SIG, syscall } from "../kernel/syscall.ts";
import { POLLERR, poll } from "../kernel/watch.ts";
import { CHANNEL_FD, type Order, STDERR_FD, type StagePlan } from "../stage/protocol.ts";

export interface StageProcess {
  pid: number;
  channel: number;
  /** A file that collects standard error until the stage takes over. */
  complaints: number;
}

/** Starts the stage, or bwrap around it. Signals are blocked so that Ctrl-C does not end bwrap; Node unblocks them. */
function startStage(argv: string[], passed: number[] = []): StageProcess {
  const [channel, theirs] = openChannel();
  const complaints = memoryFile("complaints");
  const descriptors: [number, number][] = [
    ...[0, 1, ...passed].map((fd): [number, number] => [fd, fd]),
    [theirs, CHANNEL_FD],
    [2, STDERR_FD],
    [complaints, 2],
  ];
  // The command's variables, such as NODE_OPTIONS and LD_PRELOAD, must not act before it is confined.
  const pid = spawn({ file: argv[0] ?? "", argv, env: {} }, { descriptors, blocksSignals: true });
  close(theirs);
  if (pid < 0) throw systemError("spawn", argv[0], -pid);
  return { pid, channel, complaints };
}

let waiting: { stage: StageProcess; argv: string[] } | undefined;
/** The table of mounts, which reports an error once it has changed. */
let mounts: number | undefined;
/** Each bwrap that was dismissed, and has yet to be reaped. */
const leaving: number[] = [];

/**
 * Killed halfway, bwrap would leave a child that waits for it for ever. It ends when that child does, and a stage that
 * it has yet to start finds its channel closed.
 */
function endBwrap(pid: number): void {
  const child = Number.parseInt(procText(`${pid}/task/${pid}/children`), 10);
  if (child > 0) syscall("kill", child, SIG.SIGKILL);
  leaving.push(pid);
}

function dismissWaiting(): void {
  if (!waiting) return;
  const { stage, argv } = waiting;
  waiting = undefined;
  [stage.channel, stage.complaints].forEach(close);
  (argv[0] === process.execPath ? endChild : endBwrap)(stage.pid);
}

function leaveNone(): void {
  dismissWaiting();
  for (const pid of leaving.splice(0)) nextChange(pid);
}

/** Starts a stage long before its plan is ready, so that Node's start is hidden behind the planning. */
export function startStageEarly(argv: string[]): void {
  dismissWaiting();
  mounts ??= openSync("/proc/self/mounts", "r");
  waiting = { stage: startStage(argv), argv };
  process.once("exit", leaveNone);
}

/** The stage that was started early, if it was started in just this way, or else a new one. */
export function claimStage(argv: string[], passed?: number[]): StageProcess {
  // A mount that was made meanwhile, as by a hook, need not have reached the stage's namespace.
  if (waiting?.argv.join("\0") !== argv.join("\0") || poll(mounts ?? -1) & POLLERR) dismissWaiting();
  const stage = waiting?.stage ?? startStage(argv, passed);
  waiting = undefined;
  return stage;
}

export function sendPlan({ channel }: StageProcess, plan: StagePlan): void {
  const file = memoryFile("plan");
  writeSync(file, JSON.stringify(plan), 0);
  send(channel, "plan" satisfies Order, file);
  close(file);
}

export const complaintIn = (file: number): string =>
  readFileSync(pathToFd(file), "utf8").trim().split("\n").slice(0, 5).join("; ");
