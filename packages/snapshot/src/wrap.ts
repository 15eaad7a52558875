import { constants } from "node:os";
import { count, type ExitStatus, endAs, Failure, notice, runChild, withProgress } from "@paddock/cli";
import { checkPlace, type Place, repeatSnapshots, type Settings, type Taken, takeApart } from "@paddock/store";
import { roundNotices, type Schedule } from "./loop.ts";
import { type Notice, sayWaiting, tell } from "./notices.ts";

export const OWN_FAILURE = 125;
const MOST_HELD = 50;

/** One round while the terminal is ours. One of `signals` cuts it off, and is then returned. */
async function roundInSight(place: Place, settings: Partial<Settings>, signals: NodeJS.Signals[]) {
  const stop = new AbortController();
  const abort = (signal: NodeJS.Signals) => stop.abort(constants.signals[signal]);
  for (const signal of signals) process.on(signal, abort);
  const outcome = await withProgress("saving", (progress) =>
    takeApart(place, settings, { progress, onWait: sayWaiting, signal: stop.signal }),
  );
  for (const signal of signals) process.off(signal, abort);
  return stop.signal.aborted ? (stop.signal.reason as number) : outcome;
}

/** Runs a command between two snapshots, with more while it runs. What they have to say waits until it has ended. */
export async function wrap(
  place: Place,
  settings: Partial<Settings>,
  { every, skipFirst }: Schedule,
  commandLine: string[],
): Promise<ExitStatus> {
  const held = new Map<string, Notice>();
  let failures = 0;
  function hold(outcome: Taken | Failure): void {
    if (outcome instanceof Failure) failures++;
    const isUrgent = !(outcome instanceof Failure) && outcome.wipe;
    for (const lines of roundNotices(place, outcome))
      if (isUrgent || held.size < MOST_HELD) held.set(`${lines}`, lines);
  }

  if (skipFirst) await checkPlace(place);
  else {
    const first = await roundInSight(place, settings, ["SIGINT", "SIGTERM", "SIGHUP"]);
    if (typeof first === "number") return endAs({ signal: first });
    if (first instanceof Failure) throw first;
    tell(roundNotices(place, first));
    notice(`the state before is ${first.path}`);
  }

  // Neither a closed terminal nor one Ctrl-C too many, meant for the command, may end a round that is under way.
  for (const signal of ["SIGHUP", "SIGINT", "SIGQUIT"]) process.on(signal, () => {});
  const stop = new AbortController();
  const running = runChild(commandLine).finally(() => stop.abort());
  const rounds = repeatSnapshots(place, settings, {
    every,
    skipFirst: true,
    signal: stop.signal,
    finishes: true,
    onRound: hold,
  });
  const ending = await running;
  await rounds;

  const failuresMeanwhile = failures;
  const last = await roundInSight(place, settings, ["SIGINT", "SIGTERM"]);
  if (typeof last !== "number") hold(last);
  if (failuresMeanwhile > 0) notice(`${count(failuresMeanwhile, "round")} failed while the command ran`);
  tell(held.values());
  if (typeof last === "number" || last instanceof Failure) {
    notice("the state after the command is not saved");
    if (typeof last === "number") return endAs({ signal: last });
    return "code" in ending && ending.code === 0 ? OWN_FAILURE : endAs(ending);
  }
  notice(`the state after is ${last.path}`);
  return endAs(ending);
}
