import { fieldOf, type Process, processOf, procNumbers, procText } from "../kernel/proc.ts";
import { ANY_CHILD, nextChange, WNOHANG } from "../kernel/spawn.ts";
import { SIG, syscall } from "../kernel/syscall.ts";
import { POLLHUP, poll } from "../kernel/watch.ts";

/** The processes of a run. */
export interface Members {
  /** Takes a process or a thread. */
  has(pid: number): boolean;
  /** Newest first, by and large. */
  list(): Process[];
}

const filtersIn = (status: string): number => Number(fieldOf(status, "Seccomp_filters"));

/**
 * Orphans come to this process or to the stage, so every process of the run descends from this one. Other children,
 * such as the `>(tee log)` of a shell that became confine, are older than the stage or lack its seccomp filter.
 */
export function membersOf(stage: number): Members {
  const begun = processOf(stage)?.started ?? 0;
  const ownFilters = filtersIn(procText("self/status"));

  function descends(pid: number): boolean {
    const found = processOf(pid);
    if (!found || found.started < begun) return false;
    if (found.parent === process.pid || descends(found.parent)) return true;
    // A parent that ended meanwhile has handed its child on.
    return processOf(pid)?.parent !== found.parent && descends(pid);
  }

  function has(pid: number): boolean {
    if (!descends(pid)) return false;
    const status = procText(`${pid}/status`);
    const isInit = /\t1$/.test(fieldOf(status, "NSpid") ?? "");
    return filtersIn(status) > ownFilters && !isInit;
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
    for (const { pid } of isOver ? [] : members.list()) syscall("kill", pid, SIG.SIGKILL);
    while (nextChange(ANY_CHILD, WNOHANG));
  }
}
