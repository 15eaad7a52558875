import { type BytePath, unless } from "@paddock/sys";
import { about } from "./catalog.ts";
import { fits, isCount, isPath, isText, isTime, listOf, optional, type Shape, tryReadState } from "./state.ts";
import { CANNOT_WRITE, type Store } from "./store.ts";
import { HIDDEN } from "./store-file.ts";
import type { Loss } from "./wipes.ts";

const JOURNAL = `${HIDDEN}/restoring.json`;
const UNDO_FILE = "undo.json";
const DAY = 86_400_000;

/** A restore in place that has begun and not ended. */
export interface Journal {
  time: number;
  /** As they were asked for. */
  when: string;
  paths: BytePath[];
  /** What `when` stood for, and the snapshot of the state before. */
  snapshot: string;
  undo: string | undefined;
  /** The .git folders that it restores. Half of one can look intact. */
  repositories: BytePath[];
}

const JOURNAL_SHAPE: Shape<Journal> = {
  time: isTime,
  when: isText,
  paths: listOf(isPath),
  snapshot: isText,
  undo: optional(isText),
  repositories: listOf(isPath),
};

const isRecent = ({ time }: { time: number }): boolean => Date.now() - time < DAY;

/** After a day the user has moved on, and an old WHEN must mean what it says. */
export function readJournal(store: Store): Journal | undefined {
  const journal = tryReadState(store.root, JOURNAL, JOURNAL_SHAPE);
  return journal && isRecent(journal) ? journal : undefined;
}

/** What is noted on the snapshot of the state that a restore began from. */
export interface Undo {
  time: number;
  /** The snapshot that was restored, and what that took from the source. */
  restored?: string;
  loss?: Loss;
}

const UNDO: Shape<Undo> = {
  time: isTime,
  restored: optional(isText),
  loss: optional((loss) => fits<Loss>(loss, { lost: isCount, isGrave: (value) => typeof value === "boolean" })),
};

/** Keeps a snapshot for a day, since it may hold the only copy of what a restore overwrites. */
export function markAsUndo(store: Store, name: string, undo: Omit<Undo, "time">): void {
  unless(CANNOT_WRITE, () => store.save(about(name, UNDO_FILE), { time: Date.now(), ...undo }));
}

export const readUndo = ({ root }: Store, name: string): Undo | undefined =>
  tryReadState(root, about(name, UNDO_FILE), UNDO, (time) => ({ time }));

export function isUndo(store: Store, name: string): boolean {
  const mark = readUndo(store, name);
  return mark !== undefined && isRecent(mark);
}

/** A store that takes no more must still give back what it has. */
export function writeJournal(store: Store, journal: Journal): void {
  unless(CANNOT_WRITE, () => store.save(JOURNAL, journal));
}

export function clearJournal(store: Store): void {
  unless(["ENOENT", "EROFS"], () => store.root.unlink(JOURNAL));
}
