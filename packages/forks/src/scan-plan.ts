import { type BytePath, parentPath } from "@paddock/sys";
import type { Tree } from "@paddock/tree";
import type { Fork } from "./fork.ts";
import type { Manifest } from "./manifest.ts";

/** What is to be done for an entry of the manifest, if anything. */
export const [LOOK, GONE] = [1, 2];

export interface ScanOptions {
  /** Only these paths, and what is below them, are sure to be looked at. */
  within?: readonly BytePath[] | undefined;
  /** Is filled with the stat of each path of the manifest. */
  stats?: Tree | undefined;
  /** It may stop once this many differ, or a few times as many are touched. */
  most?: number;
}

/** `LOOK` for each entry that may have changed. */
export function planScan({ root }: Fork, manifest: Manifest, { within = [""], stats }: ScanOptions): Uint8Array {
  const { paths } = manifest;
  const plan = new Uint8Array(paths.length).fill(stats ? LOOK : 0);
  for (const top of stats ? [] : within) {
    const start = paths.placeOf(top);
    if (start >= 0) for (const place of manifest.touchedIn(root, start, paths.endOf(start))) plan[place] = LOOK;
    for (let above = top; above !== ""; ) {
      above = parentPath(above);
      const place = paths.placeOf(above);
      if (place >= 0) plan[place] = LOOK;
    }
  }
  return plan;
}
