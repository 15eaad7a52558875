import { native } from "@paddock/sys";
import type { ExitStatus } from "./run.ts";

/** How a process ended. A signal is its number. */
export type Ending = { code: number } | { signal: number };

/** Of a command that wraps another. Every lower status may be that one's own. */
export const OWN_FAILURE = 125;

const signal = native("void *signal(int, long)");
const setrlimit = native("int setrlimit(int, void *)");
const RLIMIT_CORE = 4;
const SIG_DFL = 0;

/** Ends this process as a wrapped command ended. A shell tells death by a signal from a status: it stops a loop. */
export function endAs(ending: Ending): ExitStatus {
  if ("code" in ending) return ending.code;
  setrlimit(RLIMIT_CORE, new BigUint64Array(2));
  signal(ending.signal, SIG_DFL);
  process.kill(process.pid, ending.signal);
  return 128 + ending.signal;
}
