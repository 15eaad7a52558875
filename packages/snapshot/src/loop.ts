import { type ExitStatus, Failure, isTerminal, notice, showStatus, withProgress } from "@paddock/cli";
import { checkPlace, type Place, repeatSnapshots, type Settings, type Taken } from "@paddock/store";
import { unless } from "@paddock/sys";
import { failureNotice, type Notice, takenNotices, tell } from "./notices.ts";
import { printLine } from "./take.ts";

export interface Schedule {
  every: number;
  skipFirst: boolean;
}

export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export const roundNotices = (place: Place, outcome: Taken | Failure): Notice[] =>
  outcome instanceof Failure ? [failureNotice(outcome)] : takenNotices(place, outcome);

/** Takes snapshots until a signal comes. A notice that the round before gave too is not repeated. */
export async function loop(place: Place, settings: Partial<Settings>, schedule: Schedule): Promise<ExitStatus> {
  await checkPlace(place);
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => stop.abort());
  let [said, wasFailing] = [new Set<string>(), false];
  function onRound(outcome: Taken | Failure): void {
    if (isTerminal(2)) showStatus("");
    const notices = roundNotices(place, outcome);
    const hasFailed = outcome instanceof Failure;
    if (hasFailed) notices[0]?.push("no snapshot was taken; the loop goes on");
    else if (wasFailing) notice("snapshots work again");
    tell(notices.filter((lines) => hasFailed || !said.has(`${lines}`)));
    [said, wasFailing] = [new Set(notices.map(String)), hasFailed];
    // Backups matter more than whoever was reading their paths.
    if (!hasFailed && outcome.isNew) unless(["EPIPE", "EIO", "ENOSPC"], () => printLine(outcome.path));
  }
  await withProgress("saving", (progress) =>
    repeatSnapshots(place, settings, { ...schedule, signal: stop.signal, progress, onRound }),
  );
  return 0;
}
