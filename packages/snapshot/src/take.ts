import {
  count,
  type ExitStatus,
  formatSize,
  isTerminal,
  notice,
  print,
  printable,
  tell,
  withProgress,
} from "@paddock/cli";
import {
  type Place,
  prunedNotices,
  pruneSnapshots,
  type Settings,
  takenNotices,
  takeSnapshot,
  unsavedIn,
  WAITING,
} from "@paddock/store";
import { settingsOf } from "./arguments.ts";
import type { Request } from "./command.ts";

export const sayWaiting = (): void => notice(WAITING);

export const printLine = (text: string): void => print(`${isTerminal(1) ? printable(text) : text}\n`);

export async function takeOne(place: Place, settings: Partial<Settings>): Promise<ExitStatus> {
  const taken = await withProgress("saving", (progress) =>
    takeSnapshot(place, settings, { progress, onWait: sayWaiting }),
  );
  if (!taken.isNew) notice("nothing has changed since the latest snapshot");
  tell(takenNotices(place, taken));
  printLine(taken.path);
  return unsavedIn(taken).length > 0 ? 1 : 0;
}

export async function prune({ call, place }: Request): Promise<ExitStatus> {
  const dryRun = call.options["dry-run"];
  const pruned = await pruneSnapshots(place, settingsOf(call), { dryRun, onWait: sayWaiting });
  for (const { name } of pruned.removed) printLine(name);
  const [snapshots, size] = [count(pruned.removed.length, "snapshot"), formatSize(pruned.freed)];
  if (pruned.removed.length === 0) notice("nothing to delete");
  else notice(dryRun ? `would delete ${snapshots}, and free ${size}` : `deleted ${snapshots}, and freed ${size}`);
  tell(prunedNotices(pruned));
  return pruned.stuck.length > 0 ? 1 : 0;
}
