import { Failure, t } from "@paddock/cli";
import { type BytePath, type Folder, isFolder, keepHeapSmall, readAt, type Stat, withFd } from "@paddock/sys";
import { inWalkOrder, type Packed, readState, type Tree, writeState } from "@paddock/tree";
import { waitUntilPast } from "./clock.ts";
import { FORMAT, IN_BASE } from "./layout.ts";

/**
 * A file, link or folder as the fork began with it. While its ctime and inode hold, a file has the base's
 * contents, and a folder has just the names that the manifest lists. A ctime of 0 vouches for nothing.
 */
export interface BaseEntry extends Packed {
  ctime: number;
  inode: number;
  sourceCtime: number;
  sourceInode: number;
}

/** From this many files on, memory counts for more than the last millisecond. */
export const LARGE = 15_000;

type Row = [BytePath, number, number, number, number, number, number, BytePath, number];
const COLUMNS = ["path", "mode", "size", "ctime", "inode", "sourceCtime", "sourceInode", "pack", "offset"];

const toEntry = (row: Row): BaseEntry => ({
  mode: row[1],
  size: row[2],
  ctime: row[3],
  inode: row[4],
  sourceCtime: row[5],
  sourceInode: row[6],
  pack: row[7],
  offset: row[8],
});

export interface Manifest {
  /** Counts refreshes. */
  generation: number;
  size: number;
  get(path: BytePath): BaseEntry | undefined;
  /** In the order of a walk. */
  forEach(visit: (entry: BaseEntry, path: BytePath) => void): void;
}

export const isSourceUntouched = (entry: BaseEntry, now: Stat): boolean =>
  entry.sourceCtime === now.ctime && entry.sourceInode === now.inode;

/** The rows are searched where they lie: indexing them would take as long as reading them. */
export function readManifest(base: Folder): Manifest {
  const state = readState<{ generation: number; rows: Row[] }>(base, IN_BASE.manifest, FORMAT);
  if (state && state.rows.length > LARGE) keepHeapSmall();
  if (!state) throw new Failure(base.nameOf(IN_BASE.manifest), t`is missing`);
  const { generation, rows } = state;
  let last = 0;

  function find(path: BytePath): Row | undefined {
    // Most callers ask in the order of a walk.
    for (let at = last; at < last + 3; at++) {
      if (rows[at]?.[0] !== path) continue;
      last = at;
      return rows[at];
    }
    let high = rows.length;
    for (last = 0; last < high; ) {
      const middle = (last + high) >>> 1;
      if (inWalkOrder((rows[middle] as Row)[0], path) < 0) last = middle + 1;
      else high = middle;
    }
    return rows[last]?.[0] === path ? rows[last] : undefined;
  }

  return {
    generation,
    size: rows.length,
    get(path) {
      const row = find(path);
      return row && toEntry(row);
    },
    forEach(visit) {
      for (const row of rows) visit(toEntry(row), row[0]);
    },
  };
}

/** Read from the manifest's first line alone. */
export function readGeneration(base: Folder): number {
  const start = withFd(base.openFile(IN_BASE.manifest).fd, (fd) => readAt(fd, Buffer.alloc(64), 0));
  return Number(start.toString().match(/"generation":(\d+)/)?.[1]);
}

export interface Contents {
  /** What was to be copied. */
  selected: Tree;
  /** Those of its files and links that were. */
  files: Tree<BaseEntry>;
  /** The fork's folder at a path, if it holds just what was selected. */
  folderAt(path: BytePath): Stat | undefined;
  /** See `sourceDoubtfulFrom`. */
  doubtfulFrom: number;
}

/** Saves a manifest once the clock has passed every ctime in it, so that any later edit moves one. */
export function writeManifest(base: Folder, generation: number, { selected, files, folderAt, doubtfulFrom }: Contents) {
  const rows: Row[] = [];
  selected.forEach((stat, path) => {
    const folder = isFolder(stat) && (folderAt(path) ?? { ctime: 0, inode: 0 });
    const file = folder ? undefined : files.get(path);
    if (folder) rows.push([path, stat.mode, 0, folder.ctime, folder.inode, 0, 0, "", 0]);
    if (!file) return;
    const sourceCtime = file.sourceCtime < doubtfulFrom ? file.sourceCtime : 0;
    rows.push([
      path,
      file.mode,
      file.size,
      file.ctime,
      file.inode,
      sourceCtime,
      file.sourceInode,
      file.pack,
      file.offset,
    ]);
  });
  const now = waitUntilPast(
    base,
    rows.reduce((newest, row) => Math.max(newest, row[3]), 0),
  );
  for (const row of rows) if (row[3] >= now) row[3] = 0;
  writeState(base, IN_BASE.manifest, FORMAT, { generation, columns: COLUMNS, rows });
}
