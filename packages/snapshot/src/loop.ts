import { type ExitStatus, Failure, isTerminal, showStatus, tell, withProgress } from "@paddock/cli";
import { checkPlace, loopNotices, type Place, repeatSnapshots, type Settings, type Taken } from "@paddock/store";
import { unless } from "@paddock/sys";
import { printLine } from "./take.ts";

export interface Schedule {
  every: number;
  skipFirst: boolean;
}

export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Takes snapshots until a signal comes. */
export async function loop(place: Place, settings: Partial<Settings>, schedule: Schedule): Promise<ExitStatus> {
  await checkPlace(place);
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => stop.abort());
  const newsOf = loopNotices(place);
  function onRound(outcome: Taken | Failure): void {
    if (isTerminal(2)) showStatus("");
    tell(newsOf(outcome));
    // Backups matter more than whoever was reading their paths.
    if (!(outcome instanceof Failure) && outcome.isNew)
      unless(["EPIPE", "EIO", "ENOSPC"], () => printLine(outcome.path));
  }
  await withProgress("saving", (progress) =>
    repeatSnapshots(place, settings, { ...schedule, signal: stop.signal, progress, onRound }),
  );
  return 0;
}
