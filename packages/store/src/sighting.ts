import type { BytePath, Folder, Stat } from "@paddock/sys";
import { MARK, PathList, survey } from "@paddock/tree";

export const SPACE = 5;
export const COLUMNS = 6;

/** A write through mmap can leave ctime alone until writeback, and a coarse clock can hide a second edit. */
const SETTLING_MICROSECONDS = 60e6;

export interface Seen {
  mode: number;
  size: number;
  mtime: number;
  space: number;
}

/** What a scan saw of the source, in walk order. Kept in columns, which load and compare without parsing. */
export class Sighting {
  constructor(
    /** When the scan began, in milliseconds. */
    readonly time: number,
    readonly exclude: readonly string[],
    readonly paths: PathList,
    readonly marks: Float64Array,
  ) {}

  /** One that knows what a manifest holds, and vouches for none of it. */
  static of(entries: Iterable<[BytePath, unknown]>): Sighting {
    const paths = Array.from(entries, ([path]) => path);
    return new Sighting(0, [], PathList.of(paths), new Float64Array(paths.length * COLUMNS));
  }

  get vouchesForAny(): boolean {
    return this.time > 0;
  }

  private get doubtfulFrom(): number {
    return this.time * 1000 - SETTLING_MICROSECONDS;
  }

  at(index: number): Seen {
    const { marks } = this;
    const at = index * COLUMNS;
    return {
      mode: marks[at + MARK.mode],
      size: marks[at + MARK.size],
      mtime: marks[at + MARK.mtime],
      space: marks[at + SPACE],
    } as Seen;
  }

  placesOf(paths: Iterable<BytePath>): number[] {
    return Array.from(paths, (path) => this.paths.placeOf(path)).filter((index) => index >= 0);
  }

  /** The places of the entries that it cannot vouch for, in rising order. */
  survey(root: Folder): number[] {
    const { paths, marks, doubtfulFrom } = this;
    return survey(root, { paths, marks, columns: COLUMNS, hasMtime: true, doubtfulFrom });
  }

  /** Whether an entry is surely as it was. Some file systems have no true ctime, so the rest is compared too. */
  vouchesFor(index: number, stat: Stat): boolean {
    const { marks } = this;
    const at = index * COLUMNS;
    return (
      marks[at + MARK.ctime] === stat.ctime &&
      marks[at + MARK.inode] === stat.inode &&
      marks[at + MARK.mode] === stat.mode &&
      marks[at + MARK.size] === stat.size &&
      marks[at + MARK.mtime] === stat.mtime &&
      stat.ctime < this.doubtfulFrom
    );
  }

  /** Makes the next scan look at an entry again. */
  doubt(index: number): void {
    this.marks[index * COLUMNS + MARK.ctime] = Number.NaN;
  }

  isDoubted(index: number): boolean {
    return Number.isNaN(this.marks[index * COLUMNS + MARK.ctime]);
  }
}
