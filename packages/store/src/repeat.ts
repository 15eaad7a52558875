import { Failure } from "@paddock/cli";
import { collectGarbage, keepHeapSmall } from "@paddock/sys";
import { type RoundOptions, takeApart } from "./round.ts";
import type { Settings } from "./settings.ts";
import type { Place } from "./store.ts";
import type { Taken } from "./take.ts";

const LOOK_AT_CLOCK_MS = 1000;

export interface Repetition extends RoundOptions {
  /** The milliseconds from the end of one round to the start of the next. */
  every: number;
  skipFirst?: boolean;
  signal: AbortSignal;
  /** Whether a round that has begun goes on after `signal`, so that what it has to tell is not lost. */
  finishes?: boolean;
  onRound(outcome: Taken | Failure): void;
}

/** Timers stand still while a laptop sleeps, and the wall clock can be set back. Whichever is due first counts. */
async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  const { setTimeout }: typeof import("node:timers/promises") = require("node:timers/promises");
  const [byWall, byTimer] = [Date.now() + milliseconds, performance.now() + milliseconds];
  while (!signal.aborted) {
    const left = Math.min(byWall - Date.now(), byTimer - performance.now());
    if (left <= 0) return;
    await setTimeout(Math.min(left, LOOK_AT_CLOCK_MS), undefined, { signal }).catch(() => {});
  }
}

/** Takes snapshots until `signal` says stop. A failed round is reported, and the next comes as usual. */
export async function repeatSnapshots(place: Place, settings: Partial<Settings>, how: Repetition): Promise<void> {
  const { every, skipFirst, signal, finishes, onRound, ...watchers } = how;
  keepHeapSmall();
  if (skipFirst) await pause(every, signal);
  while (!signal.aborted) {
    const outcome = await takeApart(place, settings, finishes ? watchers : { ...watchers, signal });
    if (outcome instanceof Failure && signal.aborted && !finishes) return;
    onRound(outcome);
    // A round leaves so little that V8 would let thousands pile up.
    collectGarbage();
    await pause(every, signal);
  }
}
