import type { BytePath } from "@paddock/sys";
import { type Copied, Copier, type CopySettings } from "./copier.ts";
import type { Skipped } from "./walk.ts";

export const STEP = { folder: "d", file: "f", link: "l", hardLink: "h" } as const;

/** Places in the counters that the threads share. */
export const NEXT_BATCH = 0;
export const BYTES_DONE = 1;

/** A copy as every thread sees it. A batch is one string, which is cheap to hand over: steps and paths, parted by NUL. */
export interface CopyJob {
  settings: CopySettings;
  batches: string[];
  counters: BigInt64Array;
}

export type Outcome = Copied | Skipped;

export function stopCopy(job: CopyJob): void {
  Atomics.store(job.counters, NEXT_BATCH, BigInt(job.batches.length));
}

function carryOut(copier: Copier, step: string, path: BytePath): Outcome | undefined {
  if (step === STEP.folder) return void copier.makeFolder(path);
  if (step === STEP.link) return copier.copyLink(path);
  return step === STEP.hardLink && copier.hardLink(path) ? undefined : copier.copyFile(path);
}

/** Takes batches until none is left. An error here stops the other threads too. */
export function copyBatches(
  job: CopyJob,
  thread: number,
  onBatch: (outcomes: Outcome[]) => void,
  onProgress?: () => void,
): void {
  let unreported = 0;
  const report = () => {
    Atomics.add(job.counters, BYTES_DONE, BigInt(unreported));
    unreported = 0;
    onProgress?.();
  };
  const copier = new Copier(job.settings, thread, (count) => {
    unreported += count;
    if (unreported >= 2 ** 23) report();
  });
  try {
    for (;;) {
      const batch = job.batches[Number(Atomics.add(job.counters, NEXT_BATCH, 1n))];
      if (batch === undefined) return;
      const outcomes: Outcome[] = [];
      for (const item of batch.split("\0")) {
        const outcome = carryOut(copier, item.charAt(0), item.slice(1));
        if (outcome) outcomes.push(outcome);
      }
      onBatch(outcomes);
      report();
    }
  } finally {
    stopCopy(job);
    copier.close();
  }
}
