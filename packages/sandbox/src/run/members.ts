import { badgeOf } from "@paddock/sys";
import { fieldOf, type Process, processOf, procNumbers, procText } from "../kernel/proc.ts";
import { nextChange, WNOHANG } from "../kernel/spawn.ts";
import { SIG, syscall } from "../kernel/syscall.ts";
import { POLLHUP, poll } from "../kernel/watch.ts";

/** The processes of a run. */
export interface Members {
  /** Takes a process or a thread. */
  has(pid: number): boolean;
  /** Newest first, by and large. */
  list(): Process[];
}

/**
 * Orphans come to this process or to the stage, so every process of the run descends from this one. Others that do,
 * such as a bridge's browser or the `>(tee log)` of a shell that became confine, lack the stage's badge.
 */
export function membersOf(stage: number): Members {
  const begun = processOf(stage)?.started ?? 0;
  const ownBadge = badgeOf("self");

  function descends(pid: number): boolean {
    const found = processOf(pid);
    if (!found || found.started < begun) return false;
    if (found.parent === process.pid || descends(found.parent)) return true;
    // A parent that ended meanwhile has handed its child on.
    return processOf(pid)?.parent !== found.parent && descends(pid);
  }

  function has(pid: number): boolean {
    if (!descends(pid) || badgeOf(pid) >= ownBadge) return false;
    const isInit = /\t1$/.test(fieldOf(procText(`${pid}/status`), "NSpid") ?? "");
    return !isInit;
  }

  return {
    has,
    list: () =>
      procNumbers("")
        .reverse()
        .flatMap((pid) => (has(pid) && processOf(pid)) || []),
  };
}

/** Kills what is left of a run. Its listener hangs up when the last process with the filter is gone, and no sooner. */
export function sweep(listener: number, members: Members): void {
  for (let isOver = false, pause = 0; !isOver; pause = 1000) {
    isOver = (poll(listener, pause) & POLLHUP) !== 0;
    for (const { pid } of isOver ? [] : members.list()) {
      syscall("kill", pid, SIG.SIGKILL);
      nextChange(pid, WNOHANG);
    }
  }
}
