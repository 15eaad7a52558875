import { type BytePath, isWithin } from "@paddock/sys";
import { inWalkOrder } from "./walk.ts";

/** Paths end to end, each ended by a NUL. They load without parsing, and reach the kernel without a copy. */
export class PathList {
  private latin1: string | undefined;
  private last = 0;

  constructor(
    readonly bytes: Buffer,
    /** Where each path starts, and last where they end. */
    readonly starts: Uint32Array,
  ) {}

  static of(paths: readonly BytePath[]): PathList {
    const starts = new Uint32Array(paths.length + 1);
    for (let at = 0; at < paths.length; at++) {
      starts[at + 1] = (starts[at] as number) + (paths[at] as BytePath).length + 1;
    }
    const bytes = Buffer.alloc(starts[paths.length] as number);
    bytes.write(paths.join("\0"), "latin1");
    return new PathList(bytes, starts);
  }

  get length(): number {
    return this.starts.length - 1;
  }

  at(place: number): BytePath {
    this.latin1 ??= this.bytes.toString("latin1");
    return this.latin1.slice(this.starts[place], (this.starts[place + 1] as number) - 1);
  }

  /** In a list in the order of a walk: the place of a path, or -1. */
  placeOf(path: BytePath): number {
    // Most callers ask in that order too.
    for (let place = this.last; place < Math.min(this.last + 3, this.length); place++) {
      if (this.at(place) !== path) continue;
      this.last = place;
      return place;
    }
    this.last = this.search(0, (other) => inWalkOrder(other, path) < 0);
    return this.last < this.length && this.at(this.last) === path ? this.last : -1;
  }

  /** In such a list: the place after a path and all that is below it. */
  endOf(place: number): number {
    const top = this.at(place);
    const isBelow = (path: BytePath) => isWithin(path, top);
    return place + 1 < this.length && isBelow(this.at(place + 1)) ? this.search(place + 1, isBelow) : place + 1;
  }

  /** The first place from `start` on whose path is not `before`, which must hold for all up to there. */
  private search(start: number, before: (path: BytePath) => boolean): number {
    let [low, high] = [start, this.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (before(this.at(middle))) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
