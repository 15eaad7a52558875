import { Failure } from "@paddock/cli";
import { isMac } from "@paddock/sys";
import { abiVersion, whyUnavailable } from "landlock-ffi";
import { PROCESSORS } from "./kernel/numbers.ts";
import { procText } from "./kernel/proc.ts";
import { type Bwrap, canOwnNetwork, findBwrap } from "./namespace-probe.ts";
import { bareStage, stageBeforeMounts } from "./run/stage-commands.ts";
import { startStageEarly } from "./run/stage-process.ts";

const OLDEST_ABI = 2;
const NO_NAMESPACES = "install bubblewrap and allow user namespaces, or use a virtual machine";

const refusal = (problem: string, nextStep: string) => new Failure("cannot confine on this host", problem, nextStep);

function landlockAbi(): number {
  if (!(process.arch in PROCESSORS)) throw refusal(`${process.arch} is not supported`, "use x86-64 or arm64");
  const abi = abiVersion();
  if (abi >= OLDEST_ABI) return abi;
  const problem = whyUnavailable() ?? "this kernel's Landlock is too old";
  throw refusal(problem, "boot Linux 5.19 or later with landlock in its `lsm=` list, or use a virtual machine");
}

interface LinuxHost {
  abi: number;
  /** Or else why there are no namespaces. */
  bwrap: Bwrap | string;
}

function examine(onDoubt?: () => void): LinuxHost {
  const abi = landlockAbi();
  const bwrap = findBwrap(onDoubt);
  // At 2, only a capability allows reading a child's memory, which the supervisor has just in a namespace of its own.
  const yama = Number(procText("sys/kernel/yama/ptrace_scope"));
  const hasNamespaces = typeof bwrap !== "string";
  if (yama >= 3 ? !hasNamespaces || abi < 9 : yama === 2 && !hasNamespaces) {
    const nextStep = yama === 2 ? NO_NAMESPACES : "use a virtual machine";
    throw refusal(`kernel.yama.ptrace_scope is ${yama}, so the command's calls cannot be checked`, nextStep);
  }
  return { abi, bwrap };
}

let foreseen: LinuxHost | undefined;

export const linuxHost = (): LinuxHost => foreseen ?? examine();

/**
 * For a process that is about to plan a run: starts the stage now. `narrowsNetwork` is a guess, and a wrong one only
 * costs the time that this saves. It throws nothing, since choosing the tier meets the same trouble and reports it.
 */
export function expectRun(narrowsNetwork: boolean): void {
  if (isMac) return;
  try {
    // A host that forbids namespaces says so anew at each start, which the stage need not wait for.
    foreseen = examine(() => startStageEarly(bareStage()));
    const { abi, bwrap } = foreseen;
    if (typeof bwrap !== "string" && bwrap.letsStageMount)
      startStageEarly(stageBeforeMounts(bwrap.path, narrowsNetwork && canOwnNetwork(bwrap, abi)));
  } catch {
    foreseen = undefined;
  }
}
