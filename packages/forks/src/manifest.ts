import { Failure } from "@paddock/cli";
import { type BytePath, type Folder, isFolder, readAt, type Stat, sleep, withFd } from "@paddock/sys";
import { type Packed, readState, type Tree, writeState } from "@paddock/tree";
import { FORMAT, IN_BASE } from "./layout.ts";

/** A file, link or folder as the fork began with it. A ctime of 0 vouches for nothing. */
export interface BaseEntry extends Packed {
  ctime: number;
  inode: number;
  sourceCtime: number;
  sourceInode: number;
}

export interface Manifest {
  /** Counts refreshes. */
  generation: number;
  entries: Tree<BaseEntry>;
}

type Row = [BytePath, number, number, number, number, number, number, BytePath, number];
const COLUMNS = ["path", "mode", "size", "ctime", "inode", "sourceCtime", "sourceInode", "pack", "offset"];
const LONGEST_TICK_MS = 4000;

const EMPTY = { size: 0, ctime: 0, inode: 0, sourceCtime: 0, sourceInode: 0, pack: "", offset: 0 };

/** The folders that were selected, and those of the files that could be copied. */
export function baseEntries(selected: Tree, files: Tree<BaseEntry>): Tree<BaseEntry> {
  const entries: Tree<BaseEntry> = new Map();
  selected.forEach((stat, path) => {
    const entry = isFolder(stat) ? { ...EMPTY, mode: stat.mode } : files.get(path);
    if (entry) entries.set(path, entry);
  });
  return entries;
}

export const isSourceUntouched = (entry: BaseEntry, now: Stat): boolean =>
  entry.sourceCtime === now.ctime && entry.sourceInode === now.inode;

export function readManifest(base: Folder): Manifest {
  const state = readState<{ generation: number; rows: Row[] }>(base, IN_BASE.manifest, FORMAT);
  if (!state) throw new Failure(base.nameOf(IN_BASE.manifest), "is missing");
  const entries: Tree<BaseEntry> = new Map();
  for (const row of state.rows) {
    // Indexing, because taking a row apart goes through an iterator, which is slow before it is optimised.
    entries.set(row[0], {
      mode: row[1],
      size: row[2],
      ctime: row[3],
      inode: row[4],
      sourceCtime: row[5],
      sourceInode: row[6],
      pack: row[7],
      offset: row[8],
    });
  }
  return { generation: state.generation, entries };
}

/** The time by the clock of the base's file system, whose ticks may be as long as seconds. */
export function fileSystemNow(base: Folder): number {
  base.setTime(IN_BASE.marker, { mtime: Date.now() * 1000 });
  return base.stat(IN_BASE.marker)?.ctime ?? 0;
}

/** A source file whose ctime is this or later may change again without its ctime moving. */
export function sourceDoubtfulFrom(base: Folder, source: Folder): number {
  const sameClock = base.stat("")?.device === source.stat("")?.device;
  return fileSystemNow(base) - (sameClock ? 0 : LONGEST_TICK_MS * 1000);
}

/** Waits until the clock has passed every ctime in the manifest, so that any later edit moves one, then saves it. */
export function writeManifest(base: Folder, { generation, entries }: Manifest, doubtfulFrom: number): void {
  let newest = 0;
  for (const { ctime } of entries.values()) newest = Math.max(newest, ctime);
  let now = fileSystemNow(base);
  for (
    const end = performance.now() + LONGEST_TICK_MS;
    now <= newest && performance.now() < end;
    now = fileSystemNow(base)
  ) {
    sleep(2);
  }
  const rows: Row[] = [];
  entries.forEach(({ mode, size, ctime, inode, sourceCtime, sourceInode, pack, offset }, path) => {
    const trusted = sourceCtime < doubtfulFrom ? sourceCtime : 0;
    rows.push([path, mode, size, ctime < now ? ctime : 0, inode, trusted, sourceInode, pack, offset]);
  });
  writeState(base, IN_BASE.manifest, FORMAT, { generation, columns: COLUMNS, rows });
}

/** Read from the manifest's first line alone. */
export function readGeneration(base: Folder): number {
  const start = withFd(base.openFile(IN_BASE.manifest).fd, (fd) => readAt(fd, Buffer.alloc(64), 0));
  return Number(start.toString().match(/"generation":(\d+)/)?.[1]);
}
