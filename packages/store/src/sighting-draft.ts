import type { BytePath, Stat } from "@paddock/sys";
import { MARK, PathList } from "@paddock/tree";
import { COLUMNS, Sighting, SPACE } from "./sighting.ts";
import { spaceFor } from "./space.ts";

/** A sighting while it is being made. */
export class Draft {
  /** Lowering it takes back the last entries. */
  length = 0;
  private readonly time = Date.now();
  private bytes = Buffer.alloc(0);
  private starts = new Uint32Array(1);
  private marks = new Float64Array(0);

  constructor(private readonly last: Sighting) {}

  add(path: BytePath, stat: Stat): number {
    const start = this.reserve(1, path.length + 1);
    const { bytes, marks } = this;
    for (let at = 0; at < path.length; at++) bytes[start + at] = path.charCodeAt(at);
    bytes[start + path.length] = 0;
    this.starts[this.length + 1] = start + path.length + 1;
    const at = this.length * COLUMNS;
    marks[at + MARK.ctime] = stat.ctime;
    marks[at + MARK.inode] = stat.inode;
    marks[at + MARK.mode] = stat.mode;
    marks[at + MARK.size] = stat.size;
    marks[at + MARK.mtime] = stat.mtime;
    marks[at + SPACE] = spaceFor(stat);
    return this.length++;
  }

  /** Adds the entries from `first` up to `end` as the last sighting has them. */
  keep(first: number, end: number): void {
    const { paths, marks } = this.last;
    const [from, to] = [paths.starts[first] as number, paths.starts[end] as number];
    const start = this.reserve(end - first, to - from);
    this.bytes.set(paths.bytes.subarray(from, to), start);
    this.marks.set(marks.subarray(first * COLUMNS, end * COLUMNS), this.length * COLUMNS);
    for (let at = first + 1; at <= end; at++) this.starts[++this.length] = (paths.starts[at] as number) - from + start;
  }

  finish(exclude: readonly string[]): Sighting {
    const { length, bytes, starts, marks } = this;
    const paths = new PathList(bytes.subarray(0, starts[length]), starts.subarray(0, length + 1));
    return new Sighting(this.time, exclude, paths, marks.subarray(0, length * COLUMNS));
  }

  /** Makes room for more entries, and returns where their paths begin. Memory that is not written costs nothing. */
  private reserve(count: number, pathBytes: number): number {
    const { length, bytes, starts, marks, last } = this;
    const start = starts[length] as number;
    if (start + pathBytes > bytes.length) {
      this.bytes = Buffer.alloc(2 * Math.max(start + pathBytes, last.paths.bytes.length));
      this.bytes.set(bytes);
    }
    if (length + count >= starts.length) {
      const room = 2 * Math.max(length + count, last.paths.length);
      [this.starts, this.marks] = [new Uint32Array(room + 1), new Float64Array(room * COLUMNS)];
      this.starts.set(starts);
      this.marks.set(marks);
    }
    return start;
  }
}
