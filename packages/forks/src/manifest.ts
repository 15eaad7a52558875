import { Failure, t } from "@paddock/cli";
import { type BytePath, type Folder, isFolder, MISSING, readAt, type Stat, unless, withFd } from "@paddock/sys";
import {
  float64sIn,
  MARK,
  type Packed,
  PathList,
  readParts,
  survey,
  type Tree,
  uint32sIn,
  writeParts,
} from "@paddock/tree";
import { waitUntilPast } from "./clock.ts";
import { IN_BASE } from "./layout.ts";
import { readFirstManifest } from "./manifest-1.ts";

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

const FORMAT = 2;
/** The first four are those of a survey. `pack` is a place in the list of packs. */
const COLUMNS = ["ctime", "inode", "mode", "size", "sourceCtime", "sourceInode", "pack", "offset"];

/** What a fork began with, in the order of a walk. It is kept in columns, which load and compare without parsing. */
export class Manifest {
  constructor(
    /** Counts refreshes. */
    readonly generation: number,
    readonly paths: PathList,
    readonly marks: Float64Array,
    readonly packs: PathList,
  ) {}

  /** `fill` gives it up to `most` entries. */
  static of(generation: number, most: number, fill: (add: (path: BytePath, entry: BaseEntry) => void) => void) {
    const marks = new Float64Array(most * COLUMNS.length);
    const paths: BytePath[] = [];
    const packs: BytePath[] = [];
    fill((path, { ctime, inode, mode, size, sourceCtime, sourceInode, pack, offset }) => {
      // A folder has no pack, and does not break a run of files that have the same one.
      if (packs.length === 0 || (pack && packs.at(-1) !== pack)) packs.push(pack);
      const row = [ctime, inode, mode, size, sourceCtime, sourceInode, pack ? packs.length - 1 : -1, offset];
      marks.set(row, (paths.push(path) - 1) * COLUMNS.length);
    });
    const filled = marks.subarray(0, paths.length * COLUMNS.length);
    return new Manifest(generation, PathList.of(paths), filled, PathList.of(packs));
  }

  get size(): number {
    return this.paths.length;
  }

  at(place: number): BaseEntry {
    const column = (index: number) => this.marks[place * COLUMNS.length + index] as number;
    return {
      ctime: column(0),
      inode: column(1),
      mode: column(2),
      size: column(3),
      sourceCtime: column(4),
      sourceInode: column(5),
      pack: column(6) < 0 ? "" : this.packs.at(column(6)),
      offset: column(7),
    };
  }

  get(path: BytePath): BaseEntry | undefined {
    const place = this.paths.placeOf(path);
    return place < 0 ? undefined : this.at(place);
  }

  /** The places, from `start` up to `end`, of the entries that may have changed in the fork. */
  touchedIn(root: Folder, start: number, end: number): number[] {
    const paths = { bytes: this.paths.bytes, starts: this.paths.starts.subarray(start, end + 1) };
    const marks = this.marks.subarray(start * COLUMNS.length, end * COLUMNS.length);
    return survey(root, { paths, marks, columns: COLUMNS.length }).map((place) => start + place);
  }
}

export const isSourceUntouched = (entry: BaseEntry, now: Stat): boolean =>
  entry.sourceCtime === now.ctime && entry.sourceInode === now.inode;

export function readManifest(base: Folder): Manifest {
  const read = readParts<{ generation: number }>(base, IN_BASE.manifest, FORMAT);
  if (read) {
    const [{ generation }, ...parts] = read;
    const part = (index: number) => parts[index] as Buffer;
    const list = (index: number) => new PathList(part(index), uint32sIn(part(index + 1)));
    return new Manifest(generation, list(1), float64sIn(part(0)), list(3));
  }
  const first = readFirstManifest(base);
  if (!first) throw new Failure(base.nameOf(IN_BASE.manifest), t`is missing`);
  return Manifest.of(first.generation, first.size, first.forEach);
}

/** Read from the start of the manifest alone. */
export function readGeneration(base: Folder): number {
  const { fd } = unless(MISSING, () => base.openFile(IN_BASE.manifest)) ?? base.openFile(IN_BASE.firstManifest);
  const start = withFd(fd, () => readAt(fd, Buffer.alloc(64), 0));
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

const NO_CONTENTS = { size: 0, sourceCtime: 0, sourceInode: 0, pack: "", offset: 0 };

/** Saves a manifest once the clock has passed every ctime in it, so that any later edit moves one. */
export function writeManifest(base: Folder, generation: number, { selected, files, folderAt, doubtfulFrom }: Contents) {
  let newest = 0;
  const { marks, paths, packs } = Manifest.of(generation, selected.size, (add) =>
    selected.forEach((stat, path) => {
      const folder = isFolder(stat) && (folderAt(path) ?? { ctime: 0, inode: 0 });
      const entry = folder
        ? { ...NO_CONTENTS, mode: stat.mode, ctime: folder.ctime, inode: folder.inode }
        : files.get(path);
      if (!entry) return;
      newest = Math.max(newest, entry.ctime);
      add(path, entry.sourceCtime < doubtfulFrom ? entry : { ...entry, sourceCtime: 0 });
    }),
  );
  const now = waitUntilPast(base, newest);
  for (let at = MARK.ctime; at < marks.length; at += COLUMNS.length) if ((marks[at] as number) >= now) marks[at] = 0;
  const parts = [marks, paths.bytes, paths.starts, packs.bytes, packs.starts];
  writeParts(base, IN_BASE.manifest, FORMAT, { generation, columns: COLUMNS }, parts);
  unless(MISSING, () => base.unlink(IN_BASE.firstManifest));
}
