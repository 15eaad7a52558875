import { Failure, type Progress, shellWord, t } from "@paddock/cli";
import { type Folder, unless } from "@paddock/sys";
import { type Added, addSnapshot } from "./add.ts";
import { type Journal, readJournal } from "./journal.ts";
import { isDefaultStore } from "./locate.ts";
import { applyRetention, type Pruned, sweep } from "./prune.ts";
import type { Settings } from "./settings.ts";
import { CANNOT_WRITE, openSource, type Place, Store } from "./store.ts";
import { sourcesOf } from "./store-file.ts";

/** How a long job tells of itself. */
export interface Watchers {
  progress?: Progress;
  /** Called once, if another process keeps the store busy. */
  onWait?: () => void;
}

export interface Taken extends Added {
  pruned: Pruned;
  interrupted: Journal | undefined;
}

function requireSource(place: Place): Folder {
  const source = openSource(place);
  if (source) return source;
  if (!sourcesOf(place.store).includes(place.source)) throw new Failure(place.source, t`no such folder`);
  const to = isDefaultStore(place) ? "" : ` --to ${shellWord(place.store)}`;
  const step = t`bring it back with \`snapshot restore before-wipe -C ${shellWord(place.source)}${to}\``;
  throw new Failure(place.source, t`is gone`, step);
}

/** Fails where no round could ever work: the source is missing, or the store cannot be made or is another's. */
export async function checkPlace(place: Place): Promise<void> {
  requireSource(place).close();
  await Store.with(place, () => {}, { create: true });
}

/** Takes a snapshot unless nothing changed, then prunes. The store remembers `settings`. */
export async function takeSnapshot(
  place: Place,
  settings: Partial<Settings> = {},
  { progress, onWait }: Watchers = {},
): Promise<Taken> {
  const source = requireSource(place);
  async function round(store: Store): Promise<Taken> {
    await sweep(store);
    store.configure(settings);
    const added = await addSnapshot(store, source, { progress });
    return { ...added, pruned: await applyRetention(store), interrupted: readJournal(store) };
  }
  try {
    return await Store.with(place, (store) => store.locked(() => round(store), onWait), { create: true });
  } finally {
    source.close();
  }
}

/** Applies the store's limits. It remembers `settings`, unless it is a dry run. */
export const pruneSnapshots = (
  place: Place,
  settings: Partial<Settings> = {},
  { dryRun = false, onWait }: Watchers & { dryRun?: boolean } = {},
): Promise<Pruned> =>
  Store.with(place, (store) => {
    if (dryRun) return applyRetention(store, { ...store.settings, ...settings }, true);
    return store.locked(async () => {
      // On a full disk, the settings can be saved only once pruning has made room.
      unless(CANNOT_WRITE, () => store.configure(settings));
      const pruned = await applyRetention(store);
      store.configure(settings);
      return pruned;
    }, onWait);
  });
