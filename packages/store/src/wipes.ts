import { type BytePath, isFolder, parentPath } from "@paddock/sys";
import { isRegenerated } from "@paddock/tree";
import type { Recorded, Snapshot } from "./catalog.ts";
import { readUndo } from "./journal.ts";
import type { Store } from "./store.ts";

const HOUR = 3_600_000;
export const WIPE_KEPT_DAYS = 30;

/** A mass deletion. */
export interface Wipe {
  /** When it was noticed. */
  time: number;
  /** The last snapshot before it began. */
  before: string;
  /** How many files of work went, of how many. None, where only a repository did. */
  lost: number;
  of: number;
  /** It was a restore that removed them, so the state before is not the one to go back to. */
  byRestore?: true;
}

export interface Loss {
  lost: number;
  /** Whether the project's repository went or was replaced, or every last file. */
  isGrave: boolean;
}

type State = { mode: number; size: number; mtime: number } | undefined;

export const asFile = <S extends { mode: number }>(state: S | undefined): S | undefined =>
  state && !isFolder(state) ? state : undefined;

/** Tools empty and fill their own folders all day, and so does git when it packs. */
export const isWork = (path: BytePath): boolean =>
  !parentPath(path)
    .split("/")
    .some((name) => name === ".git" || isRegenerated(name));

/**
 * How much work is deleted or emptied by changes, each a path with its state before and after.
 * Where some of git's objects went, `isEmptied` is asked whether that was more than packing.
 */
export function lossIn(changes: Iterable<[BytePath, State, State]>, isEmptied: () => boolean): Loss {
  const key = ({ size, mtime }: NonNullable<State>) => `${size} ${mtime}`;
  const [left, arrived] = [[] as string[], new Set<string>()];
  let [isGrave, isMadeAnew, hasLostObjects] = [false, false, false];
  for (const [path, before, after] of changes) {
    const was = asFile(before);
    const now = asFile(after);
    if (now && !was && isWork(path)) arrived.add(key(now));
    // Git writes this file only when it makes a repository, and packing alone also deletes objects.
    if (was && path === ".git/description") isMadeAnew = now?.mtime !== was.mtime;
    if (!was || (now && (now.size > 0 || was.size === 0))) continue;
    if (isWork(path)) left.push(key(was));
    isGrave ||= path === ".git/HEAD";
    hasLostObjects ||= path.startsWith(".git/objects/");
  }
  isGrave ||= hasLostObjects && (isMadeAnew || isEmptied());
  // A file that is moved keeps its size and time.
  return { lost: left.filter((file) => !arrived.has(file)).length, isGrave };
}

export const isMass = (lost: number, of: number): boolean =>
  lost > 0 && (lost >= of || (lost >= 2 && lost * 2 >= of) || (lost >= 10 && lost * 3 >= of) || lost >= 1000);

/**
 * Whether a loss since the last of `earlier` is a wipe, and if so which snapshots to keep for it.
 * A snapshot can fall in the middle of a deletion, so the losses of the hour before count too.
 */
export function findWipe(store: Store, earlier: readonly Recorded[], loss: Loss, now: number) {
  let first = earlier.length - 1;
  let { lost } = loss;
  const of = () => earlier[first]?.record.work ?? 0;
  const isWipeAlone = loss.isGrave || isMass(lost, of());
  if (first < 0 || !(isWipeAlone || (lost > 0 && lost * 10 >= of()))) return undefined;
  const meant = readUndo(store, (earlier[first] as Recorded).name)?.loss;
  const byRestore = meant !== undefined && lost <= meant.lost && (meant.isGrave || !loss.isGrave);
  for (; first > 0 && !byRestore; first--) {
    const [before, step] = earlier.slice(first - 1, first + 1) as [Recorded, Recorded];
    if (now - step.time > HOUR || step.record.work > before.record.work * 0.9 || readUndo(store, before.name)) break;
    lost += step.record.lost;
  }
  if (!isWipeAlone && !isMass(lost, of())) return undefined;
  const kept = earlier.slice(first);
  const wipe: Wipe = { time: now, before: (kept[0] as Recorded).name, lost: Math.min(lost, of()), of: of() };
  return { wipe: { ...wipe, ...(byRestore && { byRestore }) }, kept };
}

export const isPinned = ({ wipe }: Snapshot, now: number): boolean =>
  wipe !== undefined && now - wipe.time < WIPE_KEPT_DAYS * 24 * HOUR;

const isOfScraps = (wipe: Wipe, last: Wipe): boolean =>
  wipe.of * 10 <= last.of && (wipe.of < 10 || wipe.time - last.time < 24 * HOUR);

const isAftermath = (wipe: Wipe, last: Wipe): boolean => !last.byRestore && (wipe.byRestore || isOfScraps(wipe, last));

/** Whether nothing that happened by `time` could make a wipe its aftermath. */
export const standsAlone = (wipe: Wipe, time: number): boolean =>
  !wipe.byRestore && wipe.of >= 10 && wipe.time - time >= 24 * HOUR;

/** The last of some wipes. Deleting the scraps that one left, or that were made since, is no new one, nor is a restore. */
export const lastWipe = (wipes: readonly Wipe[]): Wipe | undefined =>
  wipes.reduce<Wipe | undefined>((last, wipe) => (last && isAftermath(wipe, last) ? last : wipe), undefined);
