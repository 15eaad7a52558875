import { type BytePath, type Folder, isFile, isFolder, startWriteback, withFd } from "@paddock/sys";
import { ifReadable, sameAsOpen, sameAt } from "./contents.ts";
import type { Edits, Manifest } from "./manifest.ts";
import { attempt, type Scan } from "./scan.ts";
import type { Seen } from "./sighting.ts";

/** The snapshot that the next one builds on. */
export interface Base {
  folder: Folder;
  manifest: Manifest;
}

export interface Changes {
  /** The files and links to copy, by their place in the scan. */
  toCopy: Map<BytePath, number>;
  /** What is known without copying: the folders, and what is no longer there. */
  edits: Edits;
  /** The files that are there, but cannot be opened. */
  unopened: Set<BytePath>;
}

const looksSame = (a: Seen, b: Seen): boolean => a.mode === b.mode && a.size === b.size && a.mtime === b.mtime;

/** Whether the copy in `saved` will do for a file or a link. It fails where the file cannot be opened. */
function isKept(source: Folder, saved: Folder, path: BytePath, now: Seen, isAlike: boolean): boolean {
  if (!isFile(now)) return isAlike && sameAt(source, saved, path);
  const { fd, stat } = source.openFile(path);
  return withFd(fd, () => {
    startWriteback(fd);
    return isAlike && ifReadable(() => sameAsOpen(fd, stat, saved, path)) === true;
  });
}

/** Holds against the base all that a scan could not vouch for, and the `suspects`. */
export function findChanges(source: Folder, scan: Scan, base: Base | undefined, suspects: Set<BytePath>): Changes {
  const { seen } = scan;
  const changes: Changes = { toCopy: new Map(), edits: new Map(), unopened: new Set() };
  for (const path of scan.gone) changes.edits.set(path, undefined);
  for (const index of new Set(scan.touched.concat(seen.placesOf(suspects)))) {
    const [path, now] = [seen.paths.at(index), seen.at(index)];
    const was = base?.manifest.get(path);
    if (isFolder(now)) {
      if (was?.mode === now.mode && was.mtime === now.mtime) continue;
      changes.edits.set(path, { mode: now.mode, size: 0, mtime: now.mtime, digest: "", born: 0, space: 0 });
      continue;
    }
    const isAlike = was !== undefined && looksSame(was, now);
    // A file that stays unreadable must not cost every round a tree of links, so that is found out here.
    const outcome = base && attempt(() => isKept(source, base.folder, path, now, isAlike));
    if (typeof outcome === "string") {
      scan.missed.push({ path, reason: outcome });
      changes.unopened.add(path);
      seen.doubt(index);
      changes.edits.set(path, undefined);
    } else if (!outcome) changes.toCopy.set(path, index);
  }
  return changes;
}

/** A folder's time moves whenever a lock file comes and goes, so that alone is not worth a snapshot. */
export function isWorthSaving(manifest: Manifest, edits: Edits): boolean {
  for (const [path, entry] of edits) {
    if ((entry && !isFolder(entry)) || entry?.mode !== manifest.get(path)?.mode) return true;
  }
  return false;
}

/** Makes sure that the next snapshot still learns of edits for which none was taken. */
export function passOver({ seen, touched }: Scan, edits: Edits): void {
  for (const index of touched) if (edits.has(seen.paths.at(index))) seen.doubt(index);
}
