import { join } from "node:path";
import { type Folder, unless } from "@paddock/sys";
import { BUSY, type Survey, type SurveyJob, surveyBlocks } from "./survey-blocks.ts";

/** Starting a thread takes as long as this many paths do. */
const PATHS_PER_THREAD = 20_000;
const MAX_THREADS = 4;
const LONGEST_WAIT_MS = 5000;

/** The bytes of an array in memory that threads share, and where they start there. */
function shared({ buffer, byteOffset, byteLength }: ArrayBufferView): [SharedArrayBuffer, number] {
  if (buffer instanceof SharedArrayBuffer) return [buffer, byteOffset];
  const copy = new SharedArrayBuffer(byteLength);
  new Uint8Array(copy).set(new Uint8Array(buffer, byteOffset, byteLength));
  return [copy, 0];
}

/** This thread takes every block that they do not, so it is no matter if they start late, or never. */
function startHelpers(job: SurveyJob): void {
  const { availableParallelism }: typeof import("node:os") = require("node:os");
  const { Worker }: typeof import("node:worker_threads") = require("node:worker_threads");
  const threads = Math.min(availableParallelism(), MAX_THREADS, Math.ceil(job.vouched.length / PATHS_PER_THREAD));
  const { bytes, starts } = job.paths;
  const paths = {
    bytes: new Uint8Array(...shared(bytes), bytes.length),
    starts: new Uint32Array(...shared(starts), starts.length),
  };
  const marks = new Float64Array(...shared(job.marks), job.marks.length);
  // With output of their own, they spare this thread the loading of its standard streams.
  const options = { workerData: { ...job, paths, marks }, stdout: true, stderr: true };
  for (let thread = 1; thread < threads; thread++) {
    const worker = unless(["ERR_WORKER_INIT_FAILED"], () => new Worker(join(__dirname, "survey-worker.cjs"), options));
    worker?.on("error", () => {}).unref();
  }
}

/**
 * Takes one stat of each path, through no link, and returns in rising order the places of those that may not be as
 * they were. When little has changed this is all the work there is, so a large tree gets several threads.
 */
export function survey(root: Folder, seen: Survey): number[] {
  const count = seen.paths.starts.length - 1;
  const vouched = new Uint8Array(new SharedArrayBuffer(count));
  const job = { ...seen, rootFd: root.fd, vouched, counters: new Int32Array(new SharedArrayBuffer(8)) };
  if (count > PATHS_PER_THREAD) startHelpers(job);
  surveyBlocks(job);
  for (let busy = Atomics.load(job.counters, BUSY); busy > 0; busy = Atomics.load(job.counters, BUSY)) {
    if (Atomics.wait(job.counters, BUSY, busy, LONGEST_WAIT_MS) === "timed-out") break;
  }
  const places: number[] = [];
  for (let place = vouched.indexOf(0); place >= 0; place = vouched.indexOf(0, place + 1)) places.push(place);
  return places;
}
