import { Failure, formatAge, someOf, toDuration, UsageError } from "@paddock/cli";
import { beforeWipe } from "./before-wipe.ts";
import { readCatalog, type Snapshot } from "./catalog.ts";
import type { Store } from "./store.ts";

const SEE_LIST = "see `snapshot list`";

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
  if (when.toLowerCase() === "before-wipe") {
    const found = beforeWipe(store, snapshots, Date.now());
    if (found) return found;
    throw new Failure("before-wipe", "no mass deletion has been seen", `try \`latest\`, or ${SEE_LIST}`);
  }
  // The path that taking a snapshot prints names it too.
  const byPath = snapshots.find(({ name }) => when.endsWith(`/${name}`));
  return byPath ?? chooseSnapshot(snapshots, when, Date.now());
}
