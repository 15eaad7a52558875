import { Failure } from "@paddock/cli";
import { sleep, unless } from "@paddock/sys";
import type { Mac } from "./mac.ts";

const PATIENCE_MS = 10_000;

/**
 * Kills what is left of a run. macOS hands orphans to launchd and has no namespaces, but no process can shed its
 * sandbox. Only the run's may look up its badge and not a name beside it: any other gets one answer for both.
 */
export function sweep(mac: Pick<Mac, "pids" | "mayLookUp">, badge: string): void {
  // In this order, a process that ends between the two questions is not taken for a member.
  const isMember = (pid: number) => pid > 1 && !mac.mayLookUp(pid, `${badge}.not`) && mac.mayLookUp(pid, badge);
  const deadline = performance.now() + PATIENCE_MS;
  const cleared = new Set<number>();
  // A process can fork and end before it is asked about, so only a list with nothing new in it is final.
  for (let fresh = mac.pids(); fresh.length > 0; fresh = mac.pids().filter((pid) => !cleared.has(pid))) {
    if (performance.now() > deadline) {
      throw new Failure("sandbox", "processes of the run may be left, still confined", `look at ${fresh.join(" ")}`);
    }
    let hasKilled = false;
    for (const pid of fresh) {
      if (!isMember(pid)) cleared.add(pid);
      else hasKilled = unless(["ESRCH"], () => process.kill(pid, "SIGKILL")) ?? hasKilled;
    }
    if (hasKilled) sleep(1);
  }
}
