import { type BytePath, readFile, replaceFile, type Stat, writeAll } from "@paddock/sys";
import { sha256 } from "./contents.ts";
import { spaceFor } from "./space.ts";
import { FORMAT, HIDDEN, type Store } from "./store.ts";

export const SIGHTING_FILE = "last-scan";

const [CTIME, INODE, MODE, SIZE, MTIME, SPACE, COLUMNS] = [0, 1, 2, 3, 4, 5, 6];
const DIGEST_LENGTH = 64;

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
    readonly paths: BytePath[] = [],
    private marks = new Float64Array(1024 * COLUMNS),
  ) {}

  /** An empty one, with room for as many entries as this. */
  successor(exclude: readonly string[]): Sighting {
    return new Sighting(Date.now(), exclude, [], new Float64Array(this.marks.length + 1024 * COLUMNS));
  }

  add(path: BytePath, stat: Stat): number {
    const at = this.paths.length * COLUMNS;
    if (at === this.marks.length) {
      const old = this.marks;
      this.marks = new Float64Array(at * 2);
      this.marks.set(old);
    }
    const { marks } = this;
    marks[at + CTIME] = stat.ctime;
    marks[at + INODE] = stat.inode;
    marks[at + MODE] = stat.mode;
    marks[at + SIZE] = stat.size;
    marks[at + MTIME] = stat.mtime;
    marks[at + SPACE] = spaceFor(stat);
    return this.paths.push(path) - 1;
  }

  at(index: number): Seen {
    const mark = (column: number) => this.marks[index * COLUMNS + column] as number;
    return { mode: mark(MODE), size: mark(SIZE), mtime: mark(MTIME), space: mark(SPACE) };
  }

  *entries(): Generator<[BytePath, Seen]> {
    for (let index = 0; index < this.paths.length; index++) yield [this.paths[index] as BytePath, this.at(index)];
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

  /** Keeps it for the next scan, as the state of the source that `snapshot` holds. */
  save(store: Store, snapshot: string): void {
    const { time, exclude, paths } = this;
    const parts = [
      Buffer.from(`${JSON.stringify({ format: FORMAT, snapshot, time, exclude, count: paths.length })}\n`),
      Buffer.from(this.marks.buffer, 0, paths.length * COLUMNS * 8),
      Buffer.from(paths.join("\0"), "latin1"),
    ];
    const fill = (fd: number) => {
      for (const part of [...parts, Buffer.from(sha256(parts))]) writeAll(fd, part);
    };
    replaceFile(store.root, `${HIDDEN}/${SIGHTING_FILE}`, fill, 0o600);
  }

  /** Undefined unless what was kept is whole, and belongs to `snapshot`. */
  static load(store: Store, snapshot: string): Sighting | undefined {
    const file = readFile(store.root, `${HIDDEN}/${SIGHTING_FILE}`, 2 ** 31);
    const body = file?.subarray(0, -DIGEST_LENGTH);
    if (!body || file?.toString("latin1", body.length) !== sha256([body])) return undefined;
    const start = body.indexOf("\n") + 1;
    const head = JSON.parse(body.toString("utf8", 0, start));
    if (head.format !== FORMAT || head.snapshot !== snapshot) return undefined;
    const marks = new Float64Array(head.count * COLUMNS);
    const end = start + body.copy(Buffer.from(marks.buffer), 0, start);
    return new Sighting(head.time, head.exclude, body.toString("latin1", end).split("\0"), marks);
  }

  /** One that knows paths, and vouches for none. */
  static ofPaths(paths: BytePath[]): Sighting {
    return new Sighting(Number.NEGATIVE_INFINITY, [], paths, new Float64Array(paths.length * COLUMNS));
  }
}
