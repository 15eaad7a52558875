import { join } from "node:path";
import { runProgram } from "../programs.ts";
import { pause, uptime } from "./holder.ts";

const SHORTEST_REST_MS = 500;

/**
 * Returns the function to call when the guest changes a share that no command attends. A check for planted code soon
 * follows, in a process of its own, since it reads the whole share. Checks take a tenth of the time at most.
 */
export function lateChecks(source: string): () => void {
  let [isDue, isBusy] = [false, false];
  async function check(): Promise<void> {
    for (isBusy = true; isDue; ) {
      await pause(SHORTEST_REST_MS);
      isDue = false;
      const began = uptime();
      // What fails here, the next command tries again, and tells of.
      await runProgram([process.execPath, join(__dirname, "late-check.cjs"), source]).catch(() => {});
      await pause(9 * (uptime() - began));
    }
    isBusy = false;
  }
  return () => {
    isDue = true;
    if (!isBusy) void check();
  };
}
