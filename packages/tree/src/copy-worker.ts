import { parentPort, workerData } from "node:worker_threads";
import { setV8Flag } from "@paddock/sys";
import { copyBatches } from "./copy-batches.ts";

// A copy waits for the kernel. Inlining would only have the compiler compete with it for the processors.
setV8Flag("--no-turbo-inlining");

copyBatches(workerData.job, workerData.thread, (outcomes) => parentPort?.postMessage(outcomes));
