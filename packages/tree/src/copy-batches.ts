import { type BytePath, hasCode } from "@paddock/sys";
import { type Copied, Copier, type CopySettings } from "./copier.ts";
import type { Skipped } from "./walk.ts";

export const STEP = { folder: "d", file: "f", link: "l", hardLink: "h" } as const;

/** Places in the counters that the threads share. */
export const NEXT_BATCH = 0;
export const BYTES_DONE = 1;

/** Flat, so that it is cheap to hand to a thread. */
export interface Batch {
  /** Parted by NUL. */
  paths: string;
  /** One character for each path. */
  steps: string;
  /** Two numbers for each path: the size and time that a file must have to be linked. */
  stamps: Float64Array;
}

/** A copy as every thread sees it. */
export interface CopyJob {
  settings: CopySettings;
  batches: Batch[];
  counters: BigInt64Array;
}

export type Outcome = Copied | Skipped | { path: BytePath; reason: "refused" };

/** How a disk refuses a name: it has a forbidden character, is too long, or differs from another only in case. */
const BAD_NAME = ["EINVAL", "EILSEQ", "ENOENT", "ENOTDIR", "ENAMETOOLONG", "EEXIST"];

export function stopCopy(job: CopyJob): void {
  Atomics.store(job.counters, NEXT_BATCH, BigInt(job.batches.length));
}

function carryOut(copier: Copier, { steps, stamps }: Batch, index: number, path: BytePath): Outcome | undefined {
  const step = steps[index];
  if (step === STEP.hardLink)
    return copier.linkOrCopy(path, stamps[2 * index] as number, stamps[2 * index + 1] as number);
  if (step === STEP.folder) return void copier.makeFolder(path);
  return step === STEP.link ? copier.copyLink(path) : copier.copyFile(path);
}

function copyBatch(copier: Copier, batch: Batch, { anyDisk }: CopySettings): Outcome[] {
  const outcomes: Outcome[] = [];
  const paths = batch.paths.split("\0");
  for (let index = 0; index < paths.length; index++) {
    const path = paths[index] as BytePath;
    try {
      const outcome = carryOut(copier, batch, index, path);
      if (outcome) outcomes.push(outcome);
    } catch (error) {
      if (!anyDisk || !hasCode(error, ...BAD_NAME)) throw error;
      outcomes.push({ path, reason: "refused" });
    }
  }
  return outcomes;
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
      onBatch(copyBatch(copier, batch, job.settings));
      report();
    }
  } finally {
    stopCopy(job);
    copier.close();
  }
}
