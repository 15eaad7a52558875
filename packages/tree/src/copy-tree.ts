import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Progress } from "@paddock/cli";
import { type BytePath, type Folder, isFolder, isLink, type Modified, unless } from "@paddock/sys";
import { type Copied, type CopySettings, UNSUPPORTED } from "./copier.ts";
import { type Batch, BYTES_DONE, type CopyJob, copyBatches, type Outcome, STEP } from "./copy-batches.ts";
import type { Skipped } from "./walk.ts";

export interface CopyOptions extends CopySettings {
  /**
   * Whether to hard-link a file or a link from `linkFrom` rather than read it, provided that it has its
   * entry's size and time there. By default every file is linked, unchecked.
   */
  links?: (path: BytePath) => boolean;
  progress?: Progress;
  /** Takes each result as it comes, in place of `copied`, so that a large copy need not hold them all. */
  onCopied?: (copied: Copied) => void;
}

interface ToCopy {
  mode: number;
  size: number;
  mtime?: number;
}

export type Entries<Entry> = Iterable<readonly [BytePath, Entry]>;

/** An entry costs about as much as copying this many bytes. */
const ENTRY_COST = 64 * 1024;
const BATCH_COST = 128 * ENTRY_COST;
/** A thread takes about as long to start as this many batches take to copy. */
const BATCHES_PER_THREAD = 8;
const MAX_THREADS = 4;

function plan(entries: Entries<ToCopy>, { linkFrom, links }: CopyOptions) {
  const batches: Batch[] = [];
  let [paths, steps, stamps] = [[] as BytePath[], [] as string[], [] as number[]];
  let [cost, bytes, large] = [0, 0, 0];
  function endBatch(): void {
    batches.push({ paths: paths.join("\0"), steps: steps.join(""), stamps: new Float64Array(stamps) });
    large += Math.floor(cost / BATCH_COST);
    [paths, steps, stamps, cost] = [[], [], [], 0];
  }
  function add(path: BytePath, entry: ToCopy): void {
    const linked = linkFrom !== undefined && !isFolder(entry) && (links ? links(path) : !isLink(entry));
    const step = isFolder(entry) ? STEP.folder : linked ? STEP.hardLink : isLink(entry) ? STEP.link : STEP.file;
    const size = step === STEP.file ? entry.size : 0;
    paths.push(path);
    steps.push(step);
    stamps.push(links ? entry.size : -1, entry.mtime ?? 0);
    bytes += size;
    cost += linked ? ENTRY_COST / 4 : ENTRY_COST + size;
  }
  for (const entry of entries) {
    add(entry[0], entry[1]);
    if (cost >= BATCH_COST) endBatch();
  }
  if (paths.length > 0) endBatch();
  const threads = Math.min(availableParallelism(), MAX_THREADS, batches.length, 1 + large / BATCHES_PER_THREAD);
  return { batches, bytes, threads: Math.floor(threads) };
}

function startWorker(job: CopyJob, thread: number, onBatch: (outcomes: Outcome[]) => void): Promise<void> {
  const { Worker }: typeof import("node:worker_threads") = require("node:worker_threads");
  const worker = new Worker(join(__dirname, "copy-worker.cjs"), {
    workerData: { job, thread },
    resourceLimits: { maxYoungGenerationSizeMb: 4 },
  });
  return new Promise((resolve, reject) =>
    worker
      .on("message", onBatch)
      .on("error", reject)
      .on("exit", () => resolve()),
  );
}

/**
 * Copies the entries of a walk into a folder that holds none of them, on several threads where that pays.
 * Files and links keep their modes and times. Folders are left private: see `restoreFolders`.
 * `copied` holds what was read, so not what was hard-linked.
 */
export async function copyTree(
  entries: Entries<ToCopy>,
  options: CopyOptions,
): Promise<{ copied: Map<BytePath, Copied>; skipped: Skipped[]; refused: BytePath[] }> {
  const copied = new Map<BytePath, Copied>();
  const { links: _, progress, onCopied = (one) => copied.set(one.path, one), ...settings } = options;
  const { batches, bytes, threads } = plan(entries, options);
  const job: CopyJob = { settings, batches, counters: new BigInt64Array(new SharedArrayBuffer(16)) };
  const skipped: Skipped[] = [];
  const refused: BytePath[] = [];
  const collect = (outcomes: Outcome[]) => {
    for (const outcome of outcomes) {
      if (!("reason" in outcome)) onCopied(outcome);
      else if (outcome.reason === "refused") refused.push(outcome.path);
      else skipped.push(outcome);
    }
  };
  const showProgress = () => progress?.(Number(Atomics.load(job.counters, BYTES_DONE)), bytes);

  const shares = Array.from({ length: threads - 1 }, (_, index) => startWorker(job, index + 1, collect));
  if (threads > 0) shares.push((async () => copyBatches(job, 0, collect, showProgress))());
  const ticker = threads > 1 ? setInterval(showProgress, 100) : undefined;
  // Even after an error every thread is waited for, so that the caller can clean up behind them.
  const results = await Promise.allSettled(shares);
  clearInterval(ticker);
  for (const result of results) if (result.status === "rejected") throw result.reason;
  return { copied, skipped, refused };
}

/** Gives the folders among `entries` their modes and times, children first, once nothing more is put in them. */
export function restoreFolders(root: Folder, entries: Entries<{ mode: number } & Modified>, anyDisk = false): void {
  const folders = [];
  for (const entry of entries) if (isFolder(entry[1])) folders.push(entry);
  for (const [path, stat] of folders.reverse()) {
    root.setTime(path, stat);
    unless(anyDisk ? UNSUPPORTED : [], () => root.chmod(path, stat.mode));
  }
}
