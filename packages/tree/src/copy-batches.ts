import { type BytePath, hasCode } from "@paddock/sys";
import { type Copied, Copier, type CopySettings } from "./copier.ts";
import type { Skipped } from "./walk.ts";

export const STEP = { folder: "d", file: "f", link: "l", hardLink: "h", checkedLink: "c" } as const;

/** Places in the counters that the threads share. */
export const NEXT_BATCH = 0;
export const BYTES_DONE = 1;

/** A copy as every thread sees it. A batch is one string, which is cheap to hand over: steps and paths, parted by NUL. */
export interface CopyJob {
  settings: CopySettings;
  batches: string[];
  counters: BigInt64Array;
}

export type Outcome = Copied | Skipped | { path: BytePath; reason: "refused" };

/** How a disk refuses a name: it has a forbidden character, is too long, or differs from another only in case. */
const BAD_NAME = ["EINVAL", "EILSEQ", "ENOENT", "ENOTDIR", "ENAMETOOLONG", "EEXIST"];

/** The item for a file that is linked only if it has this size and time. */
export const checkedLink = (path: BytePath, size: number, mtime: number): string =>
  `${STEP.checkedLink}${size} ${mtime} ${path}`;

export function stopCopy(job: CopyJob): void {
  Atomics.store(job.counters, NEXT_BATCH, BigInt(job.batches.length));
}

function carryOut(copier: Copier, item: string, { anyDisk }: CopySettings): Outcome | undefined {
  const step = item[0];
  const sizeEnd = step === STEP.checkedLink ? item.indexOf(" ") : 0;
  const timeEnd = sizeEnd && item.indexOf(" ", sizeEnd + 1);
  const path = item.slice(timeEnd + 1);
  try {
    if (sizeEnd) return copier.linkOrCopy(path, Number(item.slice(1, sizeEnd)), Number(item.slice(sizeEnd, timeEnd)));
    if (step === STEP.folder) return void copier.makeFolder(path);
    if (step === STEP.link) return copier.copyLink(path);
    return step === STEP.hardLink && copier.hardLink(path) ? undefined : copier.copyFile(path);
  } catch (error) {
    if (anyDisk && hasCode(error, ...BAD_NAME)) return { path, reason: "refused" };
    throw error;
  }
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
        const outcome = carryOut(copier, item, job.settings);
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
