import { readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { koffi, systemError } from "@paddock/sys";
import { openChannel, send } from "../kernel/channel.ts";
import { endChild, spawn } from "../kernel/spawn.ts";
import { close, memoryFile, pathToFd } from "../kernel/syscall.ts";
import { CHANNEL_FD, type Order, STDERR_FD, type StagePlan } from "../stage/protocol.ts";

/** The files that the stage is made of, beside Node itself. */
export function stageFiles(): { script: string; addon: string } {
  koffi();
  const addon = Object.keys(require.cache).find((path) => path.endsWith("/koffi.node")) ?? "koffi.node";
  return { script: join(__dirname, "sandbox-stage.cjs"), addon };
}

export interface StageProcess {
  pid: number;
  channel: number;
  /** A file that collects standard error until the stage takes over. */
  complaints: number;
}

/** Starts the stage, or bwrap around it. Signals are blocked so that Ctrl-C does not end bwrap; Node unblocks them. */
export function startStage(argv: string[], passed: number[] = []): StageProcess {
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

/** Starts the stage long before its plan is ready, so that Node's start is hidden. Returns the way to claim it. */
export function startStageEarly(argv: string[]): () => StageProcess {
  let waiting: StageProcess | undefined = startStage(argv);
  process.once("exit", () => waiting && endChild(waiting.pid));
  return () => {
    const stage = waiting ?? startStage(argv);
    waiting = undefined;
    return stage;
  };
}

export function sendPlan({ channel }: StageProcess, plan: StagePlan): void {
  const file = memoryFile("plan");
  writeSync(file, JSON.stringify(plan), 0);
  send(channel, "plan" satisfies Order, file);
  close(file);
}

export const complaintIn = (file: number): string =>
  readFileSync(pathToFd(file), "utf8").trim().split("\n").slice(0, 5).join("; ");
