import type { BytePath, Folder } from "@paddock/sys";
import { isRecorded, readCatalog, type Snapshot } from "./catalog.ts";
import { exclusionsOf } from "./exclusions.ts";
import { Manifest, unlessDamaged } from "./manifest.ts";
import { atOrBelow, onWayOrBelow } from "./reading.ts";
import type { Goal, Present } from "./restore-plan.ts";
import { scanAgainst } from "./scan.ts";
import type { Store } from "./store.ts";

/** Looks at the source as a snapshot would, to restore `snapshot`. */
export function readPresent(store: Store, source: Folder, snapshot: Snapshot, { from, tops }: Goal): Present {
  const latest = readCatalog(store).findLast(isRecorded);
  const base = latest && unlessDamaged(() => ({ name: latest.name, manifest: new Manifest(store, latest.name) }));
  const againstLatest = base && unlessDamaged(() => scanAgainst(store, source, base));
  const { seen, touched, missed } = againstLatest ?? scanAgainst(store, source);
  const [isTouched, isConcerned] = [new Set(touched), onWayOrBelow(tops)];
  const paths = new Map<BytePath, boolean>();
  for (const [index, path] of seen.paths.entries()) if (isConcerned(path)) paths.set(path, !isTouched.has(index));
  const oldRules = exclusionsOf(from, snapshot.record?.exclude ?? []);
  const wasMissed = atOrBelow(snapshot.record?.missed ?? []);
  return {
    scan: againstLatest,
    paths,
    digestOf: (path) => unlessDamaged(() => base?.manifest.get(path)?.digest),
    isMissed: atOrBelow(missed.map(({ path }) => path)),
    wasLeftOut: (path, isFolder) => wasMissed(path) || oldRules.verdict(path, isFolder) !== "save",
  };
}
