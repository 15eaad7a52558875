import type { Progress } from "@paddock/cli";
import { type BytePath, type Folder, isFolder, type Stat } from "@paddock/sys";
import { walk } from "@paddock/tree";
import { isRecorded, type Recorded, whileHeld } from "./catalog.ts";
import { type Damage, damageTo } from "./contents.ts";
import { DamagedManifest, type Entry, Manifest } from "./manifest.ts";
import { isOwnName } from "./names.ts";
import { suspect } from "./scrub.ts";
import { totalSpace } from "./space.ts";
import { type Place, Store } from "./store.ts";
import { requireSnapshots, resolveWhen } from "./when.ts";

export interface Finding {
  snapshot: string;
  /** Empty for the manifest. */
  path: BytePath;
  damage: Damage | "extra" | "no manifest";
}

export interface Verified {
  checked: string[];
  /** agsekit's snapshots, which have no hashes. */
  unchecked: string[];
  findings: Finding[];
}

/** What was found of each copy in one snapshot, by inode and digest, so that the next need not read it again. */
type Verdicts = Map<string, Damage | undefined>;

function check(store: Store, { name }: Recorded, folder: Folder, known: Verdicts, onBytes: (count: number) => void) {
  const findings: Finding[] = [];
  const verdicts: Verdicts = new Map();
  const { tree, skipped } = walk(folder);
  const unreadable = new Set(skipped.filter(({ reason }) => reason === "unreadable").map(({ path }) => path));
  function damageOf(path: BytePath, entry: Entry, stat: Stat | undefined): Damage | undefined {
    if (!stat) return unreadable.has(path) ? "unreadable" : "missing";
    if (isFolder(entry) || isFolder(stat)) return isFolder(entry) === isFolder(stat) ? undefined : "altered";
    const key = `${stat.inode} ${entry.born} ${entry.digest}`;
    const damage = known.has(key) ? known.get(key) : damageTo(folder, path, entry);
    if (!known.has(key)) onBytes(entry.space);
    verdicts.set(key, damage);
    return damage;
  }
  try {
    for (const [path, entry] of new Manifest(store, name).entries()) {
      const damage = damageOf(path, entry, tree.get(path));
      if (damage) findings.push({ snapshot: name, path, damage });
      tree.delete(path);
    }
    for (const path of tree.keys()) findings.push({ snapshot: name, path, damage: "extra" });
  } catch (error) {
    if (!(error instanceof DamagedManifest)) throw error;
    findings.push({ snapshot: name, path: "", damage: "no manifest" });
  }
  return { findings, verdicts };
}

/** Reads one snapshot, or all, against their manifests. The next snapshot does not build on what is damaged. */
export const verifySnapshots = (place: Place, when?: string, progress?: Progress): Promise<Verified> =>
  Store.with(place, async (store) => {
    const snapshots = when === undefined ? requireSnapshots(store) : [resolveWhen(store, when)];
    const total = totalSpace(snapshots.filter(isRecorded).map(({ record }) => record));
    const verified: Verified = { checked: [], unchecked: [], findings: [] };
    let [done, known] = [0, new Map() as Verdicts];
    const onBytes = (count: number) => {
      done += count;
      progress?.(done, total);
    };
    for (const snapshot of snapshots) {
      const { name } = snapshot;
      if (isRecorded(snapshot)) {
        const result = await whileHeld(store, snapshot, (folder) => check(store, snapshot, folder, known, onBytes));
        if (!result) continue;
        known = result.verdicts;
        verified.checked.push(name);
        verified.findings = verified.findings.concat(result.findings);
      } else if (!isOwnName(name)) verified.unchecked.push(name);
      else if (store.root.stat(name)) verified.findings.push({ snapshot: name, path: "", damage: "no manifest" });
    }
    const paths = [...new Set(verified.findings.map(({ path }) => path))];
    // A file that root left in a user's store would be unreadable to that user.
    if (paths.length > 0 && store.isOwn()) suspect(store, paths);
    return verified;
  });
