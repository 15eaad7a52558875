import { type BytePath, type Folder, parentPath } from "@paddock/sys";
import { scanAgainst } from "./add.ts";
import { isRecorded, readCatalog, type Snapshot } from "./catalog.ts";
import { exclusionsOf } from "./exclusions.ts";
import { DamagedManifest, Manifest } from "./manifest.ts";
import type { Present } from "./restore-plan.ts";
import type { Store } from "./store.ts";

function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof DamagedManifest) return undefined;
    throw error;
  }
}

function isAtOrBelow(paths: Iterable<BytePath>): (path: BytePath) => boolean {
  const set = new Set(paths);
  const test = (path: BytePath): boolean => set.has(path) || (path !== "" && test(parentPath(path)));
  return (path) => set.size > 0 && test(path);
}

/** Looks at the source as a snapshot would, to restore `snapshot`, whose open folder is `from`. */
export function readPresent(store: Store, source: Folder, snapshot: Snapshot, from: Folder): Present {
  const latest = readCatalog(store).findLast(isRecorded);
  const base = latest && unlessDamaged(() => ({ name: latest.name, manifest: new Manifest(store, latest.name) }));
  const scan = unlessDamaged(() => scanAgainst(store, source, base)) ?? scanAgainst(store, source);
  const touched = new Set(scan.touched);
  const oldRules = exclusionsOf(from, snapshot.record?.exclude ?? []);
  const wasMissed = isAtOrBelow(snapshot.record?.missed ?? []);
  return {
    paths: new Map(scan.seen.paths.map((path, index) => [path, !touched.has(index)])),
    digestOf: (path) => unlessDamaged(() => base?.manifest.get(path)?.digest),
    isMissed: isAtOrBelow(scan.missed.map(({ path }) => path)),
    wasLeftOut: (path, isFolder) => wasMissed(path) || oldRules.verdict(path, isFolder) !== "save",
  };
}
