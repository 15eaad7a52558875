import { join } from "node:path";
import { type Outcomes, unflatten } from "./copied.ts";
import type { Batch, CopyJob } from "./copy-batches.ts";

/** Another thread's share of a copy, as the main thread sees it. */
export interface CopyThread {
  offer(batch: Batch): void;
  /** Takes the outcomes that have come. The main thread copies too, so it cannot leave that to the event loop. */
  collect(): void;
  /** Waits for the thread's last batch. */
  close(): Promise<void>;
}

export function startThread(
  job: CopyJob,
  thread: number,
  earlier: readonly Batch[],
  onBatch: (outcomes: Outcomes) => void,
): CopyThread {
  const threads: typeof import("node:worker_threads") = require("node:worker_threads");
  const { port1: ours, port2: port } = new threads.MessageChannel();
  const worker = new threads.Worker(join(__dirname, "copy-worker.cjs"), {
    workerData: { job, thread, port },
    transferList: [port],
    resourceLimits: { maxYoungGenerationSizeMb: 4 },
  });
  const ended = new Promise<unknown>((resolve) => worker.on("error", resolve).on("exit", () => resolve(undefined)));
  const drained = new Promise((resolve) => ours.on("close", resolve));
  const receive = () => threads.receiveMessageOnPort(ours);
  function collect(): void {
    for (let next = receive(); next; next = receive()) onBatch(unflatten(next.message));
  }
  for (const batch of earlier) worker.postMessage(batch);
  return {
    offer: (batch) => worker.postMessage(batch),
    collect,
    async close() {
      ours.on("message", (flat) => onBatch(unflatten(flat)));
      worker.postMessage(null);
      const [error] = await Promise.all([ended, drained]);
      if (error) throw error;
    },
  };
}
