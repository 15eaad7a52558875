import { type ExitStatus, Failure, notice, print, printable, shellWord, tell, withProgress } from "@paddock/cli";
import {
  absolutePath,
  commandFor,
  isSourceCertain,
  listSnapshots,
  restoredNotices,
  restoreSnapshot,
  type Step,
  wordsFor,
} from "@paddock/store";
import { toText } from "@paddock/sys";
import { isHereGone, pathsInSource } from "./arguments.ts";
import type { Request } from "./command.ts";
import { requireWhen } from "./list.ts";
import { sayWaiting } from "./take.ts";

const stepLine = ({ action, path, isFolder }: Step): string =>
  `${action.padEnd(7)} ${printable(toText(path) || ".")}${isFolder ? "/" : ""}\n`;

export async function restore({ call, operands: [when, ...typed], where, place }: Request): Promise<ExitStatus> {
  const { into, "dry-run": dryRun } = call.options;
  const options = {
    when: requireWhen("restore", when),
    paths: pathsInSource(place, where, typed),
    into: into === undefined ? undefined : absolutePath(where.here, into),
    dryRun,
  };
  if (into === undefined && !isSourceCertain(where, place)) {
    const step = `name it, as in -C ${shellWord(place.source)}, or use --into`;
    throw new Failure(place.store, "which folder is to be overwritten?", step);
  }
  const restored = await withProgress("restoring", (progress) =>
    restoreSnapshot(place, { ...options, progress, onWait: sayWaiting }),
  );
  if (dryRun) print(restored.steps.map(stepLine).join(""));
  tell(restoredNotices(place, restored, options.paths, dryRun));
  // `latest` and an age would mean another snapshot by now.
  if (!dryRun && into === undefined && restored.left.some(({ reason }) => reason !== "damaged")) {
    notice(`try again with ${commandFor(place, "restore", restored.snapshot.name, ...wordsFor(options.paths))}`);
  }
  const isInVain = restored.steps.length === 0 && options.when === "latest";
  if (isInVain && (await listSnapshots(place)).snapshots.some(({ beforeWipe }) => beforeWipe)) {
    notice(`to undo the mass deletion, use ${commandFor(place, "restore", "before-wipe")}`);
  }
  if (!dryRun && into === undefined && isHereGone()) {
    notice(
      "this shell is still in the folder that was deleted",
      `enter the new one with \`cd ${shellWord(place.source)}\``,
    );
  }
  return restored.left.length > 0 ? 1 : 0;
}
