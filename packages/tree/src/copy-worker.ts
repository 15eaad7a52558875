import { parentPort, workerData } from "node:worker_threads";
import { copyBatches } from "./copy-batches.ts";

copyBatches(workerData.job, workerData.thread, (outcomes) => parentPort?.postMessage(outcomes));
