import { Failure, type Notice, t } from "@paddock/cli";
import { roundNotices } from "./notices.ts";
import { repeatSnapshots } from "./repeat.ts";
import type { Settings } from "./settings.ts";
import type { Place } from "./store.ts";
import type { Taken } from "./take.ts";

const MOST_HELD = 50;

/**
 * Takes a snapshot every so many milliseconds while a command has the terminal, and holds back what there is to say.
 * `notices` adds what the round after the command has to say.
 */
export async function snapshotsDuring<T>(place: Place, settings: Partial<Settings>, every: number, job: Promise<T>) {
  const held = new Map<string, Notice>();
  let failures = 0;
  function hold(outcome: Taken | Failure): void {
    const isUrgent = !(outcome instanceof Failure) && outcome.wipe;
    for (const lines of roundNotices(place, outcome))
      if (isUrgent || held.size < MOST_HELD) held.set(`${lines}`, lines);
  }
  function onRound(outcome: Taken | Failure): void {
    if (outcome instanceof Failure) failures++;
    hold(outcome);
  }
  const stop = new AbortController();
  const how = { every, skipFirst: true, signal: stop.signal, finishes: true, onRound };
  const rounds = repeatSnapshots(place, settings, how);
  const result = await job.finally(() => stop.abort());
  await rounds;
  function notices(last: Taken | Failure | undefined): Notice[] {
    if (last) hold(last);
    const failed =
      failures === 1 ? t`1 round failed while the command ran` : t`${failures} rounds failed while the command ran`;
    return failures > 0 ? [[failed], ...held.values()] : [...held.values()];
  }
  return { result, notices };
}
