import { Failure, type Progress } from "@paddock/cli";
import { type BytePath, Folder, isFolder, unless } from "@paddock/sys";
import { copyTree, restoreFolders } from "@paddock/tree";
import { about } from "./catalog.ts";
import type { Base, Changes } from "./changes.ts";
import type { Scan } from "./scan.ts";
import type { Seen } from "./sighting.ts";
import { HIDDEN, type Store } from "./store.ts";

/** Where a snapshot's files are before it exists, and after. */
export const UNLISTED = "files";

/** What a disk without modes, such as FAT, answers to chmod. The manifest has them all the same. */
const NO_MODES = ["EPERM", "ENOSYS", "ENOTSUP"];

export interface Job {
  name: string;
  serial: number;
  scan: Scan;
  changes: Changes;
  base: Base | undefined;
  progress: Progress | undefined;
}

function makeWorkFolder({ root, store }: Store, name: string): string {
  root.mkdir(about(name), 0o700);
  // Held against a new folder rather than the user's id, because some disks give everything one owner.
  if (root.stat(about(name))?.owner !== root.stat(HIDDEN)?.owner) {
    throw new Failure(store, "belongs to another user", "run snapshot as that user, or name another store with --to");
  }
  root.mkdir(about(name, UNLISTED), 0o700);
  return root.nameOf(about(name, UNLISTED));
}

/** Fills the folder of a snapshot that is not listed yet, and adds what was read to the job's edits. */
export async function buildFiles(store: Store, { name, serial, scan, changes, base, progress }: Job) {
  const { seen } = scan;
  const { toCopy, edits, unopened } = changes;
  const to = makeWorkFolder(store, name);
  const folders: [BytePath, Seen][] = [];
  function* entries(): Generator<[BytePath, Seen]> {
    for (const entry of seen.entries()) {
      if (isFolder(entry[1])) folders.push(entry);
      if (unopened.size === 0 || !unopened.has(entry[0])) yield entry;
    }
  }
  const { copied, skipped } = await copyTree(entries(), {
    from: store.source,
    to,
    digest: true,
    ...(base && { linkFrom: base.folder.path, links: (path) => !toCopy.has(path) }),
    ...(progress && { progress }),
  });

  const unsteady: BytePath[] = [];
  for (const [path, { mode, size, mtime, digest, unsteady: isUnsteady }] of copied) {
    const index = toCopy.get(path);
    const space = (index === undefined ? base?.manifest.get(path) : seen.at(index))?.space ?? 0;
    edits.set(path, { mode, size, mtime, digest, born: serial, space });
    if (isUnsteady) unsteady.push(path);
  }
  for (const missed of skipped) {
    scan.missed.push(missed);
    edits.set(missed.path, undefined);
  }
  for (const index of seen.placesOf(new Set(skipped.map(({ path }) => path)))) seen.doubt(index);

  // The root must be writable to be renamed, and it is the only guard in a store that others can enter.
  const isPrivate = ((store.root.stat("")?.mode ?? 0) & 0o077) === 0;
  const [, top] = folders[0] as [BytePath, Seen];
  top.mode = (top.mode | 0o700) & (isPrivate ? ~0 : ~0o077);
  Folder.with(to, (files) => unless(NO_MODES, () => restoreFolders(files, folders)));
  return { unsteady, folders: folders.length };
}
