import { type Ending, Failure, nearPath, notice, OWN_FAILURE, t, tell, toFailure, withProgress } from "@paddock/cli";
import { type Place, roundNotices, type Settings, snapshotsDuring, takeSnapshot, WAITING } from "@paddock/store";
import type { Mount } from "../config/types.ts";

export const placeOf = ({ source, backup }: Mount): Place => ({ source, store: backup });

export const settingsOf = ({ maxBackups, backupCleanMethod }: Mount): Partial<Settings> => ({
  keep: maxBackups,
  method: backupCleanMethod,
});

export const intervalOf = ({ interval }: Mount): number => interval * 60_000;

export const takeNow = (mount: Mount) =>
  withProgress(t`saving`, (progress) =>
    takeSnapshot(placeOf(mount), settingsOf(mount), { progress, onWait: () => notice(WAITING) }),
  );

/** Runs a job between two snapshots of each mount, with more while it lasts. Without the first, it does not start. */
export async function withSnapshots([mount, ...others]: readonly Mount[], job: () => Promise<Ending>): Promise<Ending> {
  if (!mount) return job();
  const place = placeOf(mount);
  const first = await takeNow(mount);
  tell(roundNotices(place, first));
  if (first.isNew) notice(t`the state before is ${nearPath(first.path)}`);
  // Where the machine fails halfway, the agent's work is worth a snapshot all the same.
  const { result, notices } = await snapshotsDuring(
    place,
    settingsOf(mount),
    intervalOf(mount),
    withSnapshots(others, job).catch(toFailure),
  );
  const last = await takeNow(mount).catch(toFailure);
  tell(notices(last));
  if (last instanceof Failure) notice(t`the state after the run is not saved`);
  else if (last.path !== first.path) notice(t`the state after is ${nearPath(last.path)}`);
  if (result instanceof Failure) throw result;
  return last instanceof Failure && "code" in result && result.code === 0 ? { code: OWN_FAILURE } : result;
}
