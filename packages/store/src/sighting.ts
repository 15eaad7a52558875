import { type BytePath, isFolder, isWithin, type Stat } from "@paddock/sys";
import { inWalkOrder } from "@paddock/tree";
import { spaceFor } from "./space.ts";

const CTIME = 0;
const INODE = 1;
const MODE = 2;
const SIZE = 3;
const MTIME = 4;
const SPACE = 5;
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
    public paths: BytePath[],
    public marks: Float64Array,
  ) {}

  /** One that knows what a manifest holds, and vouches for none of it. */
  static of(entries: Iterable<[BytePath, { mode: number }]>): Sighting {
    const sighting = new Sighting(0, [], [], new Float64Array(0));
    for (const [path, { mode }] of entries) {
      sighting.reserve(1);
      sighting.marks[(sighting.paths.push(path) - 1) * COLUMNS + MODE] = mode;
    }
    return sighting;
  }

  get vouchesForAny(): boolean {
    return this.time > 0;
  }

  /** An empty one, begun now. */
  successor(exclude: readonly string[]): Sighting {
    return new Sighting(Date.now(), exclude, [], new Float64Array(this.marks.length + 1024 * COLUMNS));
  }

  add(path: BytePath, stat: Stat): number {
    this.reserve(1);
    const { marks } = this;
    const at = this.paths.length * COLUMNS;
    marks[at + CTIME] = stat.ctime;
    marks[at + INODE] = stat.inode;
    marks[at + MODE] = stat.mode;
    marks[at + SIZE] = stat.size;
    marks[at + MTIME] = stat.mtime;
    marks[at + SPACE] = spaceFor(stat);
    return this.paths.push(path) - 1;
  }

  addFrom(other: Sighting, start: number, end: number): void {
    this.reserve(end - start);
    this.marks.set(other.marks.subarray(start * COLUMNS, end * COLUMNS), this.paths.length * COLUMNS);
    if (this.paths.length === 0) this.paths = other.paths.slice(start, end);
    else for (let index = start; index < end; index++) this.paths.push(other.paths[index] as BytePath);
  }

  private reserve(count: number): void {
    const old = this.marks;
    if ((this.paths.length + count) * COLUMNS <= old.length) return;
    this.marks = new Float64Array((this.paths.length + count) * COLUMNS * 2);
    this.marks.set(old);
  }

  at(index: number): Seen {
    const { marks } = this;
    const at = index * COLUMNS;
    return {
      mode: marks[at + MODE],
      size: marks[at + SIZE],
      mtime: marks[at + MTIME],
      space: marks[at + SPACE],
    } as Seen;
  }

  isFolder(index: number): boolean {
    return isFolder({ mode: this.marks[index * COLUMNS + MODE] as number });
  }

  /** The first place from `start` on whose path is not `before`, which must hold for all up to there. */
  private search(start: number, before: (path: BytePath) => boolean): number {
    let [low, high] = [start, this.paths.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (before(this.paths[middle] as BytePath)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The place after an entry and all that is below it. */
  endOf(index: number): number {
    const top = this.paths[index] as BytePath;
    return this.isFolder(index) ? this.search(index + 1, (path) => isWithin(path, top)) : index + 1;
  }

  has(path: BytePath): boolean {
    return this.paths[this.search(0, (other) => inWalkOrder(other, path) < 0)] === path;
  }

  placesOf(paths: ReadonlySet<BytePath>): number[] {
    return paths.size > 0 ? this.paths.flatMap((path, index) => (paths.has(path) ? [index] : [])) : [];
  }

  /** Whether an entry is surely as it was. Some file systems have no true ctime, so the rest is compared too. */
  vouchesFor(index: number, stat: Stat): boolean {
    const { marks } = this;
    const at = index * COLUMNS;
    return (
      marks[at + CTIME] === stat.ctime &&
      marks[at + INODE] === stat.inode &&
      marks[at + MODE] === stat.mode &&
      marks[at + SIZE] === stat.size &&
      marks[at + MTIME] === stat.mtime &&
      stat.ctime < this.time * 1000 - SETTLING_MICROSECONDS
    );
  }

  /** Makes the next scan look at an entry again. */
  doubt(index: number): void {
    this.marks[index * COLUMNS + CTIME] = Number.NaN;
  }

  isDoubted(index: number): boolean {
    return Number.isNaN(this.marks[index * COLUMNS + CTIME]);
  }
}
