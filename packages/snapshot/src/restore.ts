import {
  count,
  type ExitStatus,
  Failure,
  formatAge,
  type Notice,
  notice,
  print,
  printable,
  shellWord,
  tell,
  withProgress,
} from "@paddock/cli";
import {
  absolutePath,
  commandFor,
  isSourceCertain,
  type Left,
  listSnapshots,
  named,
  type Place,
  type Restored,
  restoreSnapshot,
  type Step,
  wordsFor,
} from "@paddock/store";
import { toText } from "@paddock/sys";
import { isHereGone, pathInSource } from "./arguments.ts";
import type { Request } from "./command.ts";
import { requireWhen } from "./list.ts";
import { sayWaiting } from "./take.ts";

const DONE: Record<Step["action"], string> = {
  create: "brought back",
  replace: "replaced",
  adjust: "reset in mode or time",
  remove: "removed",
};

/** What to say before the paths that were left for a reason, and after them. */
const LEFT: Record<Left["reason"], [string, string]> = {
  excluded: ["left as they are, because they are excluded now", "stop excluding them, or use --into"],
  unsaved: [
    "left as they are, because they could not be saved first",
    "make them readable, stop what writes to them, and see that the store has room",
  ],
  occupied: ["left as they are, because something else is there", "move that away, or restore into an empty folder"],
  damaged: ["not restored, because the snapshot's copy is damaged", "`snapshot list PATH` shows other versions"],
  failed: ["not restored", "mend that first"],
};

const OTHER: Record<NonNullable<Restored["other"]>["reason"], string> = {
  restored: "`latest` is now the state before the last restore, not the snapshot that was restored",
  "newer work": "a later snapshot lacks some of these files, but holds newer work",
};

const stepLine = ({ action, path, isFolder }: Step): string =>
  `${action.padEnd(7)} ${printable(toText(path) || ".")}${isFolder ? "/" : ""}\n`;

function leftNotices({ left }: Restored): Notice[] {
  return Object.entries(LEFT).flatMap(([reason, [before, after]]): Notice[] => {
    const paths = left.filter((one) => one.reason === reason);
    const lines = paths.map(({ path, problem }) => `  ${toText(path) || "."}${problem ? `: ${problem}` : ""}`);
    return lines.length > 0 ? [[`${before}:`, ...named(lines), after]] : [];
  });
}

function outcomeNotice({ snapshot, target, steps, left }: Restored, isDryRun: boolean): Notice {
  const from = `${snapshot.name} (${formatAge(Date.now() - snapshot.time)} old)`;
  if (steps.length === 0)
    return [left.length > 0 ? `nothing was restored from ${from}` : `nothing differs from ${from}`];
  if (isDryRun) return [`would change ${count(steps.length, "path")} in ${target} to match ${from}`];
  const counts = Object.entries(DONE).flatMap(([action, words]) => {
    const number = steps.filter((step) => step.action === action).length;
    return number > 0 ? [`${number} ${words}`] : [];
  });
  return [`restored ${target} from ${from}`, counts.join(", ")];
}

function afterNotices(place: Place, restored: Restored, paths: string[]): Notice[] {
  const { snapshot, spared, undo, wasFull, wasChecked, steps, other } = restored;
  const notices = spared.slice(0, 5).map((git): Notice => {
    const step = `restore it too with ${commandFor(place, "restore", snapshot.name, ...wordsFor([git]))}`;
    return [`left ${toText(git)} alone, since it looks intact`, ...(spared.length === 1 ? [step] : [])];
  });
  if (other) notices.push([OTHER[other.reason], `that one is ${other.name}`]);
  if (!wasChecked) notices.push([`${snapshot.name} has no recorded hashes, so its files were not checked`]);
  if (wasFull)
    notices.push(["the store has no room to save the present state, so only what it already holds was overwritten"]);
  if (undo && steps.length > 0) {
    notices.push([
      `the state before is saved as ${undo}`,
      ...(paths.length > 0 ? [] : [`undo with ${commandFor(place, "restore", undo)}`]),
    ]);
  }
  return notices;
}

export async function restore({ call, operands: [when, ...typed], where, place }: Request): Promise<ExitStatus> {
  const { into, "dry-run": dryRun } = call.options;
  const options = {
    when: requireWhen("restore", when),
    paths: typed.map((path) => pathInSource(place, where, path)),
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
  tell([outcomeNotice(restored, dryRun), ...afterNotices(place, restored, options.paths), ...leftNotices(restored)]);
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
