import { parentPort, workerData } from "node:worker_threads";
import { setV8Flag } from "@paddock/sys";
import { flatten } from "./copied.ts";
import { type Batch, Share, stopCopy } from "./copy-batches.ts";

// A copy waits for the kernel. Inlining would only have the compiler compete with it for the processors.
setV8Flag("--no-turbo-inlining");

const { job, thread, port } = workerData;
const share = new Share(job, thread, (outcomes) => port.postMessage(flatten(outcomes)));

function end(): void {
  parentPort?.close();
  share.close();
}

parentPort?.on("message", (batch: Batch | null) => {
  if (!batch) return end();
  try {
    share.offer(batch);
  } catch (error) {
    stopCopy(job);
    end();
    throw error;
  }
});
