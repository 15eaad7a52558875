import type { Progress } from "@paddock/cli";
import { type BytePath, type Folder, isFolder, type Stat } from "@paddock/sys";
import { inWalkOrder, walk } from "@paddock/tree";
import { eachSnapshot, isRecorded, justPruned, type Recorded, whileHeld } from "./catalog.ts";
import { type Damage, damageTo } from "./contents.ts";
import { DamagedManifest, type Entry, Manifest } from "./manifest.ts";
import { isOwnName } from "./names.ts";
import { attempt } from "./scan.ts";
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

/** The inodes of a snapshot's sound copies, so that the next need not read again those that it links. */
interface Sound {
  serial: number;
  inodes: Map<BytePath, number>;
}

/** Walks a snapshot in step with its manifest, and holds neither in memory. */
function check(
  store: Store,
  { name, record }: Recorded,
  folder: Folder,
  last: Sound,
  onBytes: (count: number) => void,
) {
  const findings: Finding[] = [];
  const sound: Sound = { serial: record.serial, inodes: new Map() };
  const find = (path: BytePath, damage: Finding["damage"]) => void findings.push({ snapshot: name, path, damage });

  function examine(path: BytePath, entry: Entry, stat: Stat): void {
    if (isFolder(entry) !== isFolder(stat)) find(path, "altered");
    if (isFolder(entry) || isFolder(stat)) return;
    const isKnown = entry.born <= last.serial && stat.links > 1 && last.inodes.get(path) === stat.inode;
    const damage = isKnown ? undefined : damageTo(folder, path, entry);
    if (!isKnown) onBytes(entry.space);
    if (damage) find(path, damage);
    else sound.inodes.set(path, stat.inode);
  }

  try {
    const entries = new Manifest(store, name).entries();
    entries.next(); // The root is not offered to `choose`.
    let next = entries.next();
    const passUpTo = (path?: BytePath) => {
      for (; !next.done && (path === undefined || inWalkOrder(next.value[0], path) < 0); next = entries.next()) {
        find(next.value[0], attempt(() => folder.stat(next.value[0])) === "unreadable" ? "unreadable" : "missing");
      }
    };
    const choose = (path: BytePath, stat: Stat) => {
      passUpTo(path);
      if (next.done || next.value[0] !== path) return find(path, "extra") ?? false;
      examine(path, next.value[1], stat);
      next = entries.next();
      return isFolder(stat);
    };
    walk(folder, { choose });
    passUpTo();
  } catch (error) {
    if (!(error instanceof DamagedManifest)) throw error;
    find("", "no manifest");
  }
  return { findings, sound };
}

/** Reads one snapshot, or all, against their manifests. The next snapshot does not build on what is damaged. */
export const verifySnapshots = (place: Place, when?: string, progress?: Progress): Promise<Verified> =>
  Store.with(place, async (store) => {
    const snapshots = when === undefined ? requireSnapshots(store) : [resolveWhen(store, when)];
    const total = totalSpace(snapshots.filter(isRecorded).map(({ record }) => record));
    const verified: Verified = { checked: [], unchecked: [], findings: [] };
    let [done, known] = [0, { serial: 0, inodes: new Map() } as Sound];
    const onBytes = (count: number) => {
      done += count;
      progress?.(done, total);
    };
    for (const snapshot of when === undefined ? eachSnapshot(store) : snapshots) {
      const { name } = snapshot;
      if (isRecorded(snapshot)) {
        const result = await whileHeld(store, snapshot, (folder) => check(store, snapshot, folder, known, onBytes));
        if (!result && when !== undefined) throw justPruned(snapshot);
        if (!result) continue;
        known = result.sound;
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
