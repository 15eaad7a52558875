import { nextChange, WNOHANG } from "../kernel/spawn.ts";
import { must, syscall } from "../kernel/syscall.ts";
import type { Members } from "./members.ts";

const PR_SET_CHILD_SUBREAPER = 36;
const [P_ALL, WEXITED, WNOWAIT] = [0, 4, 0x1000000];
const CLAIM_MS = 100;

/** A child that has ended, which is left for its owner to reap. 0 where there is none. */
function firstEnded(): number {
  const info = new Int32Array(32);
  syscall("waitid", P_ALL, 0, info, WEXITED | WNOHANG | WNOWAIT, 0);
  return info[4] ?? 0;
}

/** Adopts a run's orphans and reaps them, but leaves the children of node:child_process to Node. */
export class Orphans {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly stage: number,
    private readonly members: Members,
  ) {
    must("prctl", PR_SET_CHILD_SUBREAPER, 1);
  }

  /** Node reaps its own within a turn of the event loop. One that is `unclaimed` after that is an orphan of theirs. */
  reap(unclaimed?: number): void {
    clearTimeout(this.timer);
    for (let pid = firstEnded(); pid > 0 && pid !== this.stage; pid = firstEnded()) {
      if (pid !== unclaimed && !this.members.has(pid)) {
        this.timer = setTimeout(() => setImmediate(() => this.reap(pid)), CLAIM_MS).unref();
        return;
      }
      if (!nextChange(pid, WNOHANG)) return;
    }
  }

  end(): void {
    this.reap();
    clearTimeout(this.timer);
    syscall("prctl", PR_SET_CHILD_SUBREAPER, 0);
  }
}
