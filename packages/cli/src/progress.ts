import { t } from "./language.ts";
import { isTerminal, showStatus } from "./output.ts";
import { formatSize } from "./quantities.ts";

/** Told how many bytes of a job are done. */
export type Progress = (done: number, total: number) => void;

const FIRST_AFTER_MS = 400;
const EVERY_MS = 100;
const WIDTH = 20;

/**
 * Runs `work` with a progress bar on standard error, which appears only on a terminal and once the work
 * has lasted a moment. The work itself draws it, because it leaves the event loop no turn.
 */
export async function withProgress<T>(label: string, work: (progress: Progress) => T | Promise<T>): Promise<T> {
  if (!isTerminal(2) || process.env.TERM === "dumb") return work(() => {});
  let next = performance.now() + FIRST_AFTER_MS;
  try {
    return await work((done, total) => {
      if (performance.now() < next) return;
      next = performance.now() + EVERY_MS;
      const share = Math.min(done / Math.max(total, 1), 1);
      const bar = "#".repeat(Math.floor(share * WIDTH)).padEnd(WIDTH, "-");
      showStatus(`${label} [${bar}] ${t`${Math.floor(share * 100)}% of ${formatSize(total)}`}`);
    });
  } finally {
    showStatus("");
  }
}
