import { type BytePath, unless } from "@paddock/sys";
import { CANNOT_WRITE, HIDDEN, type Store, tryReadState } from "./store.ts";

const JOURNAL = `${HIDDEN}/restoring.json`;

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

export const readJournal = (store: Store): Journal | undefined => tryReadState<Journal>(store.root, JOURNAL);

/** A store that takes no more must still give back what it has. */
export function writeJournal(store: Store, journal: Journal): void {
  unless(CANNOT_WRITE, () => store.save(JOURNAL, journal));
}

export function clearJournal(store: Store): void {
  unless(["ENOENT", "EROFS"], () => store.root.unlink(JOURNAL));
}
