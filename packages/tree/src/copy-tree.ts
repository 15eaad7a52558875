import { availableParallelism } from "node:os";
import type { Progress } from "@paddock/cli";
import { type BytePath, type Folder, isFolder, isLink, type Modified, unless } from "@paddock/sys";
import type { Copied, Outcomes } from "./copied.ts";
import { type CopySettings, UNSUPPORTED } from "./copier.ts";
import { type Batch, bytesDone, newJob, Share, STEP, stopCopy } from "./copy-batches.ts";
import { type CopyThread, startThread } from "./copy-thread.ts";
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

/** A file that proves to be the git blob with the id `blob` is not kept in a pack. */
export type AddEntry = (path: BytePath, entry: ToCopy, blob?: string) => void;

export interface CopyResult {
  /** What was read, so not what was hard-linked. */
  copied: Map<BytePath, Copied>;
  skipped: Skipped[];
  refused: BytePath[];
}

/** An entry costs about as much as copying this many bytes. */
const ENTRY_COST = 64 * 1024;
const BATCH_COST = 128 * ENTRY_COST;
/** A thread takes about as long to start as this many batches take to copy. */
const BATCHES_PER_THREAD = 8;
const MAX_THREADS = 4;

/** Cuts entries into batches of about the same cost. */
function batcher({ linkFrom, links }: CopyOptions, onBatch: (batch: Batch, cost: number, bytes: number) => void) {
  let [texts, steps, stamps] = [[] as string[], [] as string[], [] as number[]];
  let [cost, bytes] = [0, 0];
  function flush(): void {
    if (steps.length === 0) return;
    onBatch({ texts: texts.join("\0"), steps: steps.join(""), stamps: new Float64Array(stamps) }, cost, bytes);
    [texts, steps, stamps, cost, bytes] = [[], [], [], 0, 0];
  }
  const add: AddEntry = (path, entry, blob = "") => {
    const linked = linkFrom !== undefined && !isFolder(entry) && (links ? links(path) : !isLink(entry));
    const step = isFolder(entry) ? STEP.folder : linked ? STEP.hardLink : isLink(entry) ? STEP.link : STEP.file;
    const size = step === STEP.file ? entry.size : 0;
    texts.push(path, blob);
    steps.push(step);
    stamps.push(links ? entry.size : -1, entry.mtime ?? 0);
    bytes += size;
    cost += linked ? ENTRY_COST / 4 : ENTRY_COST + size;
    if (cost >= BATCH_COST) flush();
  };
  return { add, flush };
}

/**
 * Copies the entries that `find` adds into a folder that holds none of them. Where that pays, other threads begin
 * while it is still looking. Files and links keep their modes and times. Folders are left private: see `restoreFolders`.
 */
export async function copyAsFound(options: CopyOptions, find: (add: AddEntry) => unknown): Promise<CopyResult> {
  const result: CopyResult = { copied: new Map(), skipped: [], refused: [] };
  const { links: _, progress, onCopied = (one) => result.copied.set(one.path, one), ...settings } = options;
  const job = newJob(settings);
  const batches: Batch[] = [];
  const threads: CopyThread[] = [];
  let [cost, bytes] = [0, 0];

  function collect({ copied, missed }: Outcomes): void {
    for (const one of copied) onCopied(one);
    for (const one of missed) {
      if (one.reason === "refused") result.refused.push(one.path);
      else result.skipped.push(one);
    }
  }
  const { add, flush } = batcher(options, (batch, itsCost, itsBytes) => {
    batches.push(batch);
    for (const thread of threads) thread.offer(batch);
    cost += itsCost;
    bytes += itsBytes;
    const wanted = threads.length + 2;
    const pays = wanted <= Math.min(MAX_THREADS, batches.length, 1 + cost / BATCH_COST / BATCHES_PER_THREAD);
    if (pays && wanted <= availableParallelism()) threads.push(startThread(job, wanted - 1, batches, collect));
  });
  const showProgress = () => progress?.(Math.min(bytesDone(job), bytes), bytes);

  const errors: unknown[] = [];
  let share: Share | undefined;
  try {
    await find(add);
    flush();
    for (const batch of batches) {
      share ??= new Share(job, 0, collect, showProgress);
      share.offer(batch);
      for (const thread of threads) thread.collect();
    }
  } catch (error) {
    stopCopy(job);
    errors.push(error);
  }
  const ticker = threads.length > 0 ? setInterval(showProgress, 100) : undefined;
  // Even after an error every thread is waited for, so that the caller can clean up behind them.
  const ends = await Promise.allSettled([...threads, share].map(async (one) => one?.close()));
  clearInterval(ticker);
  for (const end of ends) if (end.status === "rejected") errors.push(end.reason);
  if (errors.length > 0) throw errors[0];
  return result;
}

/** The same for the entries of a finished walk. */
export const copyTree = (entries: Entries<ToCopy>, options: CopyOptions): Promise<CopyResult> =>
  copyAsFound(options, (add) => {
    for (const entry of entries) add(entry[0], entry[1]);
  });

/** Gives the folders among `entries` their modes and times, children first, once nothing more is put in them. */
export function restoreFolders(root: Folder, entries: Entries<{ mode: number } & Modified>, anyDisk = false): void {
  const folders = [];
  for (const entry of entries) if (isFolder(entry[1])) folders.push(entry);
  for (const [path, stat] of folders.reverse()) {
    root.setTime(path, stat);
    unless(anyDisk ? UNSUPPORTED : [], () => root.chmod(path, stat.mode));
  }
}
