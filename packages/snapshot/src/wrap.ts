import { constants } from "node:os";
import { type ExitStatus, endAs, Failure, notice, OWN_FAILURE, runChild, tell, withProgress } from "@paddock/cli";
import { checkPlace, type Place, roundNotices, type Settings, snapshotsDuring, takeApart } from "@paddock/store";
import type { Schedule } from "./loop.ts";
import { sayWaiting } from "./take.ts";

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
  const { result: ending, notices } = await snapshotsDuring(place, settings, every, runChild(commandLine));
  const last = await roundInSight(place, settings, ["SIGINT", "SIGTERM"]);
  tell(notices(typeof last === "number" ? undefined : last));
  if (typeof last === "number" || last instanceof Failure) {
    notice("the state after the command is not saved");
    if (typeof last === "number") return endAs({ signal: last });
    return "code" in ending && ending.code === 0 ? OWN_FAILURE : endAs(ending);
  }
  notice(`the state after is ${last.path}`);
  return endAs(ending);
}
