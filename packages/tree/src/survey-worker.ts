import { workerData } from "node:worker_threads";
import { BUSY, surveyBlocks } from "./survey-blocks.ts";

Atomics.add(workerData.counters, BUSY, 1);
try {
  surveyBlocks(workerData);
} finally {
  Atomics.sub(workerData.counters, BUSY, 1);
  Atomics.notify(workerData.counters, BUSY);
}
