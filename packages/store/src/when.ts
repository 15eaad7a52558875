import { Failure, formatAge, someOf, toDuration, UsageError } from "@paddock/cli";
import type { BytePath } from "@paddock/sys";
import { scanAgainst } from "./add.ts";
import { isRecorded, type Recorded, readCatalog, type Snapshot } from "./catalog.ts";
import { DamagedManifest, type Entry, Manifest } from "./manifest.ts";
import type { Seen } from "./sighting.ts";
import { openSource, type Store } from "./store.ts";
import { findWipe, type Loss, lastWipe, lossIn } from "./wipes.ts";

const SEE_LIST = "see `snapshot list`";

/** What the source has lost since a snapshot. */
function lossSince(store: Store, { name, record }: Recorded): Loss {
  const everything = { lost: record.work, isGrave: record.files > 0 };
  const loss = openSource(store)?.use((source) => {
    const manifest = new Manifest(store, name);
    const { seen, touched, gone } = scanAgainst(store, source, { name, manifest });
    const change = (path: BytePath, now?: Seen): [BytePath, Entry | undefined, Seen | undefined] => [
      path,
      manifest.get(path),
      now,
    ];
    if (seen.paths.length === 1) return everything;
    return lossIn([
      ...gone.map((path) => change(path)),
      ...touched.map((index) => change(seen.paths[index] as BytePath, seen.at(index))),
    ]);
  });
  return loss ?? everything;
}

/** A wipe counts from the moment that it happens, whether or not a snapshot has seen it. */
function beforeWipe(store: Store, snapshots: Snapshot[], now: number): Snapshot {
  const recorded = snapshots.filter(isRecorded);
  const last = recorded.at(-1);
  const wipes = recorded.flatMap(({ wipe }) => wipe ?? []);
  try {
    const unseen = last && findWipe(store, recorded, lossSince(store, last), now);
    if (unseen) wipes.push(unseen.wipe);
  } catch (error) {
    if (!(error instanceof DamagedManifest)) throw error;
  }
  const wipe = lastWipe(wipes);
  const found =
    recorded.find(({ name }) => name === wipe?.before) ??
    recorded.find((snapshot) => wipe && snapshot.wipe?.before === wipe.before);
  if (found) return found;
  throw new Failure("before-wipe", "no mass deletion has been seen", `try \`latest\`, or ${SEE_LIST}`);
}

/** The snapshot that a name, a prefix, `latest`, `latest~N` or an age stands for, among some given oldest first. */
export function chooseSnapshot<S extends { name: string; time: number }>(all: S[], when: string, now: number): S {
  const back = /^latest(?:~(\d*))?$/i.exec(when);
  if (back) {
    const found = all.at(-1 - Number(back[1] === "" ? 1 : (back[1] ?? 0)));
    if (found) return found;
    throw new Failure(when, `the oldest snapshot is latest~${all.length - 1}`, SEE_LIST);
  }
  const age = toDuration(when);
  if (age !== undefined) {
    const found = all.findLast(({ time }) => time <= now - age);
    if (found) return found;
    const [{ name, time }] = all as [S];
    throw new Failure(when, "no snapshot is that old", `the oldest is ${name}, taken ${formatAge(now - time)} ago`);
  }
  if (!/^\d/.test(when)) {
    const forms = "give its name, `latest`, `latest~2`, `before-wipe`, or an age such as 10m";
    throw new UsageError(when || "''", "does not name a snapshot", forms);
  }
  const prefix = when.toUpperCase().replaceAll(":", "-");
  const [found, ...others] = all.filter(({ name }) => name.startsWith(prefix));
  if (!found) throw new Failure(when, "no snapshot's name begins so", `an age needs a unit, as in 10m; ${SEE_LIST}`);
  if (others.length === 0) return found;
  const names = [found, ...others].map(({ name }) => name).reverse();
  throw new Failure(when, `begins the names of ${names.length} snapshots`, someOf(names, 3));
}

export function requireSnapshots(store: Store): Snapshot[] {
  const snapshots = readCatalog(store);
  if (snapshots.length === 0) throw new Failure(store.store, "holds no snapshots", "take one with `snapshot`");
  return snapshots;
}

export function resolveWhen(store: Store, typed: string): Snapshot {
  const snapshots = requireSnapshots(store);
  const when = typed.trim().replace(/\/+$/, "");
  if (when.toLowerCase() === "before-wipe") return beforeWipe(store, snapshots, Date.now());
  // The path that taking a snapshot prints names it too.
  const byPath = snapshots.find(({ name }) => when.endsWith(`/${name}`));
  return byPath ?? chooseSnapshot(snapshots, when, Date.now());
}
