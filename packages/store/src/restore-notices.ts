import { count, formatAge, type Notice, someOf } from "@paddock/cli";
import { toText } from "@paddock/sys";
import { commandFor, named, wordsFor } from "./notices.ts";
import type { Restored } from "./restore.ts";
import type { Left, Step } from "./restore-plan.ts";
import type { Place } from "./store.ts";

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

const MOST_TO_PASTE = 5;

function otherNotice(place: Place, { name, reason, paths }: NonNullable<Restored["other"]>): Notice {
  const which = `that one is ${name}`;
  if (reason === "restored") {
    return ["`latest` is now the state before the last restore, not the snapshot that was restored", which];
  }
  const step =
    paths.length <= MOST_TO_PASTE
      ? `get it with ${commandFor(place, "restore", name, ...wordsFor(paths))}`
      : `see all of it with ${commandFor(place, "restore", "--dry-run", name)}, and restore the paths that you want`;
  return [
    `a later snapshot lacks some of these files, but holds newer work: ${someOf(paths.map(toText), 3)}`,
    which,
    step,
  ];
}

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
    const taken = steps.filter((step) => step.action === action);
    const folders = taken.filter(({ isFolder }) => isFolder).length;
    const kinds = [count(taken.length - folders, "file"), count(folders, "folder")].filter((kind) => kind[0] !== "0");
    return kinds.length > 0 ? [`${kinds.join(" and ")} ${words}`] : [];
  });
  return [`restored ${target} from ${from}`, counts.join(", ")];
}

function afterNotices(place: Place, restored: Restored, paths: string[]): Notice[] {
  const { snapshot, spared, undo, wasFull, wasChecked, steps, other } = restored;
  const notices = spared.slice(0, 5).map((git): Notice => {
    const step = `restore it too with ${commandFor(place, "restore", snapshot.name, ...wordsFor([git]))}`;
    return [`left ${toText(git)} alone, since it looks intact`, ...(spared.length === 1 ? [step] : [])];
  });
  if (other) notices.push(otherNotice(place, other));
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

/** All that the user should know of a restore of `paths`. The first notice says what was done. */
export const restoredNotices = (place: Place, restored: Restored, paths: string[], isDryRun: boolean): Notice[] => [
  outcomeNotice(restored, isDryRun),
  ...afterNotices(place, restored, paths),
  ...leftNotices(restored),
];
