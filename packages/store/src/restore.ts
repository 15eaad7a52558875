import { mkdirSync } from "node:fs";
import { Failure } from "@paddock/cli";
import { type BytePath, Folder, isWithin, syncFileSystem, toText, unless, withinAny } from "@paddock/sys";
import { type Adding, addSnapshot } from "./add.ts";
import { isRecorded, justPruned, readCatalog, type Snapshot, whileHeld } from "./catalog.ts";
import { clearJournal, type Journal, markAsUndo, readJournal, writeJournal } from "./journal.ts";
import { type OtherChoice, otherChoice } from "./other-choice.ts";
import { sweep } from "./prune.ts";
import { entriesOf } from "./reading.ts";
import { repositoryOf } from "./repositories.ts";
import { applyPlan } from "./restore-apply.ts";
import { removeStage, removeUnfinished, reopenFolders } from "./restore-ground.ts";
import { type Goal, type Left, lossBy, type Plan, planRestore, type Step } from "./restore-plan.ts";
import { readPresent } from "./restore-present.ts";
import { CANNOT_WRITE, openSource, type Place, Store } from "./store.ts";
import type { Watchers } from "./take.ts";
import { resolveWhen } from "./when.ts";

export interface RestoreOptions extends Watchers {
  when: string;
  /** From the top of the source. By default, all of it. */
  paths?: BytePath[];
  /** An absolute path with no link in it. What is there already is never touched. */
  into?: string | undefined;
  dryRun?: boolean;
}

export interface Restored {
  snapshot: Pick<Snapshot, "name" | "time">;
  target: string;
  steps: Step[];
  left: Left[];
  spared: BytePath[];
  /** False where the snapshot has no sound manifest to check its files against. */
  wasChecked: boolean;
  /** The snapshot of the state before, if there was a state and anything to do. */
  undo?: string | undefined;
  /** The store had no room for that snapshot. */
  wasFull?: boolean;
  other?: OtherChoice | undefined;
}

/** Saves what a plan would destroy, and returns the snapshot that holds it. A full store offers its latest. */
async function savePresent(store: Store, source: Folder, plan: Plan, how: Adding) {
  const recheck = plan.steps.filter(({ action }) => action !== "create").map(({ path }) => path);
  try {
    await sweep(store);
    store.configure({});
    return { holder: (await addSnapshot(store, source, { ...how, recheck })).name, wasFull: false };
  } catch (error) {
    if (!CANNOT_WRITE.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    return { holder: readCatalog(store).findLast(isRecorded)?.name, wasFull: true };
  }
}

async function restoreFrom(store: Store, snapshot: Snapshot, from: Folder, options: RestoreOptions): Promise<Restored> {
  const { when, paths = [], into, dryRun, progress } = options;
  const tops = paths.length > 0 ? paths : [""];
  const { entries: wanted, hasDigests } = entriesOf(store, snapshot, tops);
  const absent = tops.find((path) => !wanted.has(path));
  if (absent !== undefined) {
    throw new Failure(
      toText(absent),
      `is not in ${snapshot.name}`,
      "`snapshot list PATH` shows which snapshots have it",
    );
  }
  const path = into ?? store.source;
  const reopened = into || dryRun ? [] : reopenFolders(store, wanted);
  let target = into ? unless(["ENOENT"], () => Folder.open(into)) : openSource(store);
  let saved: Folder | undefined;
  try {
    const unfinished = into ? undefined : readJournal(store);
    const goal: Goal = { from, target, tops, wanted, present: undefined, halfRestored: unfinished?.repositories ?? [] };
    if (target && !dryRun && (into || unfinished)) removeUnfinished(target, wanted);
    if (target && !into) goal.present = readPresent(store, target, snapshot, goal);
    // These outlast the journal, and a restore into the source keeps none.
    if (target && !dryRun) for (const stage of goal.present?.stages ?? []) removeStage(target, stage);
    const plan = planRestore(goal);
    const { steps, left, spared } = plan;
    const { name, time } = snapshot;
    const restored: Restored = { snapshot: { name, time }, target: path, steps, left, spared, wasChecked: hasDigests };
    if (dryRun) return restored;

    if (!into && steps.length > 0) {
      // Undoing a restore that took two goes means going back to before the first.
      const undo = unfinished?.snapshot === name ? unfinished.undo : undefined;
      const journal = { time: Date.now(), when, paths, snapshot: name, undo, repositories: goal.halfRestored };
      // Saving the present changes what `latest` means, so the choice is written down first.
      writeJournal(store, journal);
      const { holder, wasFull = false } = target
        ? await savePresent(store, target, plan, { progress, scan: goal.present?.scan })
        : {};
      saved = holder === undefined ? undefined : store.root.openFolder(holder);
      if (holder !== undefined) markAsUndo(store, holder, { restored: name, loss: lossBy(plan, goal) });
      Object.assign(restored, { wasFull, undo: undo ?? (wasFull ? undefined : holder) });
      const repositories = new Set([...goal.halfRestored, ...steps.flatMap((step) => repositoryOf(step.path) ?? [])]);
      writeJournal(store, { ...journal, undo: restored.undo, repositories: [...repositories] });
    }
    if (!target) mkdirSync(path, { recursive: true });
    target ??= Folder.open(path);
    const outcome = await applyPlan({ from, target, wanted, saved }, plan, progress);
    if (steps.length > 0) syncFileSystem(target.fd);
    if (!into) settleJournal(store, unfinished, tops);
    return { ...restored, steps: [...reopened, ...outcome.done], left: outcome.left };
  } finally {
    target?.close();
    saved?.close();
  }
}

/** An earlier restore stays unfinished until one has covered its paths. */
function settleJournal(store: Store, earlier: Journal | undefined, tops: BytePath[]): void {
  const owed = earlier ? (earlier.paths.length > 0 ? earlier.paths : [""]) : [];
  if (earlier && !owed.every(withinAny(tops))) writeJournal(store, earlier);
  else clearJournal(store);
}

/** An interrupted restore has added a snapshot, and time has passed. Asked for again, it means the same one. */
function snapshotFor(store: Store, { when, paths = [], into }: RestoreOptions): Snapshot {
  const last = into ? undefined : readJournal(store);
  const isRepeat = last?.when === when && `${last.paths}` === `${paths}`;
  return (isRepeat && readCatalog(store).find(({ name }) => name === last.snapshot)) || resolveWhen(store, when);
}

/** Makes the source, or some paths of it, as a snapshot has them. It saves the present state first, and never prunes. */
export const restoreSnapshot = (place: Place, options: RestoreOptions): Promise<Restored> =>
  Store.with(place, (store) => {
    if (options.into && isWithin(options.into, place.store)) throw new Failure(options.into, "is inside the store");
    async function restore(): Promise<Restored> {
      const snapshot = snapshotFor(store, options);
      const restored = await whileHeld(store, snapshot, (from) => restoreFrom(store, snapshot, from, options));
      if (!restored) throw justPruned(snapshot);
      return { ...restored, other: otherChoice(store, options.when, snapshot) };
    }
    return options.into || options.dryRun ? restore() : store.locked(restore, options.onWait);
  });
