import { readStored, statePath, withLock, writeStored } from "@paddock/machines";
import type { Survey } from "./unused.ts";

export interface Verdict extends Pick<Survey, "kind" | "place"> {
  name: string;
  /** "due" is what a dry run would remove. */
  state: "removed" | "due" | "waiting";
  unusedSince: number;
}

export interface Sweep {
  /** In milliseconds. */
  grace: number;
  isDryRun: boolean;
  onVerdict(verdict: Verdict): void;
  /** The sweep goes on with the rest. */
  onError(error: unknown): void;
}

/** When each thing was first seen unused, by survey and by name. */
type Clocks = Record<string, Record<string, number>>;

const CLOCKS = "unused.json";

const isSound = ({ clocks }: { clocks: Clocks }): boolean =>
  clocks.constructor === Object && Object.values(clocks).flatMap(Object.values).every(Number.isFinite);

/** Returns the clocks that still run. Whatever is in use again has none, so its next grace starts afresh. */
async function sweepOne({ kind, place, find }: Survey, before: Clocks[string], sweep: Sweep): Promise<Clocks[string]> {
  const now = Date.now();
  const clocks: Clocks[string] = {};
  for (const { name, lastUsed = 0, remove } of await find()) {
    const firstSeen = Object.hasOwn(before, name) ? (before[name] as number) : now;
    const unusedSince = Math.min(Math.max(firstSeen, lastUsed), now);
    const tell = (state: Verdict["state"]) => sweep.onVerdict({ kind, place, name, state, unusedSince });
    clocks[name] = unusedSince;
    if (now - unusedSince < sweep.grace) tell("waiting");
    else if (sweep.isDryRun) tell("due");
    else {
      await remove().then((isRemoved) => {
        delete clocks[name];
        if (isRemoved) tell("removed");
      }, sweep.onError);
    }
  }
  return clocks;
}

/** Removes what has been unused for the whole grace period. A place that is not surveyed keeps its clocks. */
export function sweepAll(surveys: readonly Survey[], sweep: Sweep): Promise<void> {
  return withLock("prune", async () => {
    const clocks = readStored(statePath(CLOCKS), isSound)?.clocks ?? {};
    for (const survey of surveys) {
      const key = `${survey.kind} ${survey.place}`;
      try {
        clocks[key] = await sweepOne(survey, clocks[key] ?? {}, sweep);
      } catch (error) {
        sweep.onError(error);
      }
    }
    if (!sweep.isDryRun) writeStored(statePath(CLOCKS), { clocks });
  });
}
