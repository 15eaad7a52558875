import type { BytePath } from "@paddock/sys";
import type { Recorded } from "./catalog.ts";
import type { Edits, Entry, Manifest } from "./manifest.ts";
import { nextHeld } from "./space.ts";
import { asFile, isWork, type Loss, lossIn } from "./wipes.ts";

/**
 * The counts of a snapshot, from those of the last of `earlier` and the edits to its manifest.
 * Without a manifest, the edits are the whole snapshot. `isEmptied` is as for `lossIn`.
 */
export function tally(
  earlier: readonly Recorded[],
  manifest: Manifest | undefined,
  edits: Edits,
  serial: number,
  isEmptied: () => boolean,
) {
  const last = earlier.at(-1)?.record;
  const from = manifest && last;
  const counts = { files: from?.files ?? 0, work: from?.work ?? 0, added: 0, changed: 0, removed: 0 };
  const freed: Entry[] = [];
  let fresh = 0;
  for (const [path, entry] of edits) {
    const [was, now] = [asFile(manifest?.get(path)), asFile(entry)];
    if (was) freed.push(was);
    fresh += now?.space ?? 0;
    if (was && now) {
      if (was.digest !== now.digest || was.mode !== now.mode || was.mtime !== now.mtime) counts.changed++;
    } else if (was || now) {
      counts[now ? "added" : "removed"]++;
      counts.files += now ? 1 : -1;
      if (isWork(path)) counts.work += now ? 1 : -1;
    }
  }

  function* changes(): Generator<[BytePath, Entry | undefined, Entry | undefined]> {
    for (const [path, entry] of edits) yield [path, manifest?.get(path), entry];
  }
  const loss: Loss = from
    ? lossIn(changes(), isEmptied)
    : { lost: Math.max((last?.work ?? 0) - counts.work, 0), isGrave: false };
  loss.isGrave ||= counts.files === 0 && (last?.files ?? 0) > 0;
  const held = nextHeld(from ? earlier.map(({ record }) => record) : [], freed, [serial, fresh]);
  return { counts, held, loss };
}
