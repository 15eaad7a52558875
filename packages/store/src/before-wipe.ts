import { type BytePath, DENIED, Folder, MISSING, unless } from "@paddock/sys";
import type { Tree } from "@paddock/tree";
import { isRecorded, type Recorded, type Snapshot } from "./catalog.ts";
import { Manifest, unlessDamaged } from "./manifest.ts";
import { entriesOf } from "./reading.ts";
import { hasLostObjects } from "./repositories.ts";
import { scanAgainst } from "./scan.ts";
import type { Seen } from "./sighting.ts";
import { openSource, type Store } from "./store.ts";
import { asFile, findWipe, isMass, isWork, type Loss, lastWipe, lossIn, standsAlone, type Wipe } from "./wipes.ts";

type Change = [BytePath, Seen | undefined, Seen | undefined];

const isEmptied = (before: string, after: string): boolean =>
  unless(MISSING, () => Folder.with(before, (had) => Folder.with(after, (has) => hasLostObjects(had, has, ".git")))) ??
  false;

/** Undefined where the source is gone, or can no longer be entered. */
const withSource = <T>(store: Store, use: (source: Folder) => T): T | undefined =>
  unless(DENIED, () => openSource(store)?.use(use));

/** What the source has lost since a snapshot. */
function lossSince(store: Store, { name, path, record }: Recorded): Loss {
  const everything = { lost: record.work, isGrave: record.files > 0 };
  const loss = withSource(store, (source) => {
    const manifest = new Manifest(store, name);
    const { seen, touched, gone } = scanAgainst(store, source, { name, manifest });
    const change = (path: BytePath, now?: Seen): Change => [path, manifest.get(path), now];
    if (seen.paths.length === 1) return everything;
    const changes = [
      ...gone.map((path) => change(path)),
      ...touched.map((index) => change(seen.paths.at(index), seen.at(index))),
    ];
    return lossIn(changes, () => isEmptied(path, store.source));
  });
  return loss ?? everything;
}

function stateOf(store: Store, snapshot: Snapshot | undefined): Tree<Seen> {
  if (snapshot) return entriesOf(store, snapshot, [""]).entries;
  const seen = withSource(store, (source) => scanAgainst(store, source).seen);
  return new Map(
    seen && Array.from(seen.paths.starts.subarray(1), (_, index) => [seen.paths.at(index), seen.at(index)]),
  );
}

const filesIn = (state: Tree<Seen>): BytePath[] => [...state.keys()].filter((path) => asFile(state.get(path)));

/** Nobody has noted what followed a plain folder, so it is held against the `next` snapshot, or else the source. */
function wipeAfter(store: Store, plain: Snapshot, next: Snapshot | undefined, now: number): Wipe | undefined {
  const [before, after] = [stateOf(store, plain), stateOf(store, next)];
  const paths = [...new Set([...before.keys(), ...after.keys()])];
  const changes = paths.map((path): Change => [path, before.get(path), after.get(path)]);
  const { lost, isGrave } = lossIn(changes, () => isEmptied(plain.path, next?.path ?? store.source));
  const files = filesIn(before);
  const of = files.filter(isWork).length;
  const isWipe = isGrave || isMass(lost, of) || (files.length > 0 && filesIn(after).length === 0);
  return isWipe ? { time: next?.time ?? now, before: plain.name, lost, of } : undefined;
}

/** The last snapshot before the last wipe, which counts from when it happens, whether or not a snapshot has seen it. */
export function beforeWipe(store: Store, snapshots: Snapshot[], now: number): Snapshot | undefined {
  const wipes: Wipe[] = [];
  for (let at = snapshots.length - 1; at >= 0; at--) {
    const [snapshot, next] = [snapshots[at] as Snapshot, snapshots[at + 1]];
    if (isRecorded(snapshot)) {
      const recorded = snapshots.findLast(isRecorded) === snapshot && snapshots.filter(isRecorded);
      const unseen = recorded && unlessDamaged(() => findWipe(store, recorded, lossSince(store, snapshot), now));
      wipes.unshift(...(snapshot.wipe ? [snapshot.wipe] : []), ...(unseen ? [unseen.wipe] : []));
    } else if (!wipes[0] || !standsAlone(wipes[0], next?.time ?? now)) {
      const wipe = wipeAfter(store, snapshot, next, now);
      if (wipe) wipes.unshift(wipe);
    }
  }
  const before = lastWipe(wipes)?.before;
  return snapshots.find(({ name }) => name === before) ?? snapshots.find(({ wipe }) => wipe && wipe.before === before);
}
