import { type BytePath, hasCode } from "@paddock/sys";
import type { Copied, Missed, Outcomes } from "./copied.ts";
import { Copier, type CopySettings } from "./copier.ts";

export const STEP = { folder: "d", file: "f", link: "l", hardLink: "h" } as const;

/** Flat, so that it is cheap to hand to a thread. */
export interface Batch {
  /** One character for each entry. */
  steps: string;
  /** Two for each entry, parted by NUL: its path, and the blob that it may be. */
  texts: string;
  /** Two for each entry: the size and time that a file must have to be linked. */
  stamps: Float64Array;
}

/** A copy as every thread sees it. */
export interface CopyJob {
  settings: CopySettings;
  counters: BigInt64Array;
}

const NEXT_BATCH = 0;
const BYTES_DONE = 1;

export const newJob = (settings: CopySettings): CopyJob => ({
  settings,
  counters: new BigInt64Array(new SharedArrayBuffer(16)),
});

export const stopCopy = (job: CopyJob): void => void Atomics.store(job.counters, NEXT_BATCH, -1n);

export const bytesDone = (job: CopyJob): number => Number(Atomics.load(job.counters, BYTES_DONE));

/** How a disk refuses a name: it has a forbidden character, is too long, or differs from another only in case. */
const BAD_NAME = ["EINVAL", "EILSEQ", "ENOENT", "ENOTDIR", "ENAMETOOLONG", "EEXIST"];

function carryOut(copier: Copier, batch: Batch, index: number, path: BytePath, blob?: string) {
  const step = batch.steps[index];
  if (step === STEP.hardLink)
    return copier.linkOrCopy(path, batch.stamps[2 * index] as number, batch.stamps[2 * index + 1] as number);
  if (step === STEP.folder) return void copier.makeFolder(path);
  return step === STEP.link ? copier.copyLink(path) : copier.copyFile(path, blob);
}

function copyBatch(copier: Copier, batch: Batch, { anyDisk }: CopySettings): Outcomes {
  const [copied, missed] = [[] as Copied[], [] as Missed[]];
  const texts = batch.texts.split("\0");
  for (let index = 0; index < batch.steps.length; index++) {
    const path = texts[2 * index] as BytePath;
    try {
      const outcome = carryOut(copier, batch, index, path, texts[2 * index + 1]);
      if (outcome && "reason" in outcome) missed.push(outcome);
      else if (outcome) copied.push(outcome);
    } catch (error) {
      if (!anyDisk || !hasCode(error, ...BAD_NAME)) throw error;
      missed.push({ path, reason: "refused" });
    }
  }
  return { copied, missed };
}

/** One thread's part in a copy. Every thread is offered every batch, in the same order, and the first takes it. */
export class Share {
  private readonly copier: Copier;
  private offered = 0n;
  private unreported = 0;

  constructor(
    private readonly job: CopyJob,
    thread: number,
    private readonly onBatch: (outcomes: Outcomes) => void,
    private readonly onProgress?: () => void,
  ) {
    this.copier = new Copier(job.settings, thread, (count) => {
      this.unreported += count;
      if (this.unreported >= 2 ** 23) this.report();
    });
  }

  offer(batch: Batch): void {
    const number = this.offered++;
    if (Atomics.compareExchange(this.job.counters, NEXT_BATCH, number, this.offered) !== number) return;
    this.onBatch(copyBatch(this.copier, batch, this.job.settings));
    this.report();
  }

  close(): void {
    this.copier.close();
  }

  private report(): void {
    Atomics.add(this.job.counters, BYTES_DONE, BigInt(this.unreported));
    this.unreported = 0;
    this.onProgress?.();
  }
}
