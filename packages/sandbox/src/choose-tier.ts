import { Failure } from "@paddock/cli";
import { isMac } from "@paddock/sys";
import { abiVersion, whyUnavailable } from "landlock-ffi";
import { PROCESSORS } from "./kernel/numbers.ts";
import { procText } from "./kernel/proc.ts";
import { systemProgram } from "./kernel/system-program.ts";
import { whyNoNamespaces } from "./namespace-probe.ts";
import { namespaceTier } from "./namespace-tier.ts";
import { thisMac } from "./seatbelt/mac.ts";
import { seatbeltTier } from "./seatbelt/tier.ts";
import { supervisorTier } from "./supervisor-tier.ts";
import type { Tier } from "./tier.ts";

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

function chooseLinuxTier(): Tier {
  const abi = landlockAbi();
  const bwrap = systemProgram("bwrap");
  const obstacle = bwrap ? whyNoNamespaces(bwrap) : "bubblewrap is not installed";
  // At 2, only a capability allows reading a child's memory, which the supervisor has just in a namespace of its own.
  const yama = Number(procText("sys/kernel/yama/ptrace_scope"));
  const hasNamespaces = bwrap && !obstacle;
  if (yama >= 3 ? !hasNamespaces || abi < 9 : yama === 2 && !hasNamespaces) {
    const nextStep = yama === 2 ? NO_NAMESPACES : "use a virtual machine";
    throw refusal(`kernel.yama.ptrace_scope is ${yama}, so the command's calls cannot be checked`, nextStep);
  }
  return hasNamespaces ? namespaceTier(bwrap, abi) : supervisorTier(abi, obstacle ?? "");
}

/** The strongest tier that this host allows. Throws a Failure where none can keep the promises. */
export function chooseTier(): Tier {
  return isMac ? seatbeltTier(thisMac) : chooseLinuxTier();
}
