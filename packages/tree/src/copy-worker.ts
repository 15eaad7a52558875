import { setFlagsFromString } from "node:v8";
import { parentPort, workerData } from "node:worker_threads";
import { copyBatches } from "./copy-batches.ts";

// A copy waits for the kernel. Inlining would only have the compiler compete with it for the processors.
setFlagsFromString("--no-turbo-inlining");

copyBatches(workerData.job, workerData.thread, (outcomes) => parentPort?.postMessage(outcomes));
