import type { BytePath, Folder } from "@paddock/sys";
import { withinAny } from "@paddock/sys";
import { inWalkOrder } from "@paddock/tree";
import { isRecorded, readCatalog, type Snapshot } from "./catalog.ts";
import { exclusionsOf } from "./exclusions.ts";
import { Manifest, unlessDamaged } from "./manifest.ts";
import { wayTo } from "./reading.ts";
import type { Goal, Present } from "./restore-plan.ts";
import { scanAgainst } from "./scan.ts";
import type { Store } from "./store.ts";

/** Looks at the source as a snapshot would, to restore `snapshot`. */
export function readPresent(store: Store, source: Folder, snapshot: Snapshot, { from, tops }: Goal): Present {
  const latest = readCatalog(store).findLast(isRecorded);
  const base = latest && unlessDamaged(() => ({ name: latest.name, manifest: new Manifest(store, latest.name) }));
  const againstLatest = base && unlessDamaged(() => scanAgainst(store, source, base));
  const { seen, touched, missed, stages } = againstLatest ?? scanAgainst(store, source);
  const isTouched = new Set(touched);
  const paths = new Map<BytePath, boolean>();
  const add = (index: number) => paths.set(seen.paths.at(index), !isTouched.has(index));
  for (const top of tops.toSorted(inWalkOrder)) {
    for (const index of seen.placesOf(wayTo(top))) add(index);
    for (const first of seen.placesOf([top])) {
      for (let index = first, end = seen.paths.endOf(first); index < end; index++) add(index);
    }
  }
  const oldRules = exclusionsOf(from, snapshot.record?.exclude ?? []);
  const wasMissed = withinAny(snapshot.record?.missed ?? []);
  return {
    scan: againstLatest,
    stages,
    paths,
    digestOf: (path) => unlessDamaged(() => base?.manifest.get(path)?.digest),
    isMissed: withinAny(missed.map(({ path }) => path)),
    wasLeftOut: (path, isFolder) => wasMissed(path) || oldRules.verdict(path, isFolder) !== "save",
  };
}
