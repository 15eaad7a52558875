import type { Progress } from "@paddock/cli";
import { type BytePath, Folder, isFolder, makeFolders } from "@paddock/sys";
import { type Copied, copyTree, restoreFolders } from "@paddock/tree";
import { about } from "./catalog.ts";
import type { Base, Changes } from "./changes.ts";
import type { Missed, Scan } from "./scan.ts";
import type { Seen } from "./sighting.ts";
import type { Store } from "./store.ts";
import { writingAhead } from "./write-ahead.ts";

/** Where a snapshot's files are before it exists, and after. */
export const UNLISTED = "files";

export interface Job {
  name: string;
  serial: number;
  scan: Scan;
  changes: Changes;
  base: Base | undefined;
  progress: Progress | undefined;
}

/** Fills the folder of a snapshot that is not listed yet, and adds what was read to the job's edits. */
export async function buildFiles(store: Store, { name, serial, scan, changes, base, progress }: Job) {
  const { seen } = scan;
  const { toCopy, edits, unopened } = changes;
  makeFolders(store.root, about(name, UNLISTED), 0o700);
  const to = store.pathOf(about(name, UNLISTED));
  const folders: [BytePath, Seen][] = [];
  function* entries(): Generator<[BytePath, Seen]> {
    for (let index = 0; index < seen.paths.length; index++) {
      const entry: [BytePath, Seen] = [seen.paths.at(index), seen.at(index)];
      if (isFolder(entry[1])) folders.push(entry);
      if (unopened.size === 0 || !unopened.has(entry[0])) yield entry;
    }
  }
  const [copied, unsteady] = [[] as BytePath[], [] as BytePath[]];
  function onCopied({ path: read, mode, size, mtime, digest, unsteady: isUnsteady }: Copied): void {
    const index = toCopy.get(read);
    // A slice of the scan's text lets go of the batch's.
    const path = index === undefined ? read : seen.paths.at(index);
    const space = (index === undefined ? base?.manifest.get(path) : seen.at(index))?.space ?? 0;
    edits.set(path, { mode, size, mtime, digest, born: serial, space });
    copied.push(path);
    if (isUnsteady) unsteady.push(path);
  }
  const { skipped, refused } = await writingAhead(to, progress, (progress) =>
    copyTree(entries(), {
      from: store.source,
      to,
      digest: true,
      anyDisk: true,
      ...(base && { linkFrom: base.folder.path, links: (path) => !toCopy.has(path) }),
      progress,
      onCopied,
    }),
  );

  const leftOut = new Set<BytePath>();
  for (const missed of [...skipped, ...refused.map((path): Missed => ({ path, reason: "name refused" }))]) {
    scan.missed.push(missed);
    edits.set(missed.path, undefined);
    leftOut.add(missed.path);
  }
  for (const index of seen.placesOf(leftOut)) seen.doubt(index);

  // The root must be writable to be renamed, and it is the only guard in a store that others can enter.
  const isPrivate = ((store.root.stat("")?.mode ?? 0) & 0o077) === 0;
  const [, top] = folders[0] as [BytePath, Seen];
  top.mode = (top.mode | 0o700) & (isPrivate ? ~0 : ~0o077);
  Folder.with(to, (files) =>
    restoreFolders(
      files,
      folders.filter(([path]) => !leftOut.has(path)),
      true,
    ),
  );
  return { copied, unsteady, folders: folders.length };
}
