import type { BytePath } from "@paddock/sys";
import type { Skipped } from "./walk.ts";

/** What became of one file or link that was read. */
export interface Copied {
  path: BytePath;
  /** The original's, when it was read. Size is that of what was read. */
  mode: number;
  size: number;
  mtime: number;
  mtimeRest: number;
  sourceCtime: number;
  sourceInode: number;
  /** The copy's. */
  ctime: number;
  ctimeRest: number;
  inode: number;
  /** Empty unless it was asked for, and for a file that proved to be the blob that was named for it. */
  pack: BytePath;
  offset: number;
  /** The SHA-256 that was asked for, or the id of that blob. */
  digest: string;
  /** It changed during every try, and is saved as last read. */
  unsteady: boolean;
}

export type Missed = Skipped | { path: BytePath; reason: "refused" };

/** What became of a batch. A folder or a hard link has nothing to tell. */
export interface Outcomes {
  copied: Copied[];
  missed: Missed[];
}

/** The same, in a form that passes between threads at a tenth of the cost. */
export interface FlatOutcomes {
  texts: string;
  numbers: Float64Array;
  missed: Missed[];
}

const WIDTH = 11;

export function flatten({ copied, missed }: Outcomes): FlatOutcomes {
  const numbers = new Float64Array(copied.length * WIDTH);
  const texts = copied.map((one, index) => {
    const { mode, size, mtime, mtimeRest, sourceCtime, sourceInode, ctime, ctimeRest, inode, offset, unsteady } = one;
    const row = [mode, size, mtime, mtimeRest, sourceCtime, sourceInode, ctime, ctimeRest, inode, offset, +unsteady];
    numbers.set(row, index * WIDTH);
    return `${one.path}\0${one.pack}\0${one.digest}`;
  });
  return { texts: texts.join("\0"), numbers, missed };
}

export function unflatten({ texts, numbers, missed }: FlatOutcomes): Outcomes {
  const words = texts.split("\0");
  const copied: Copied[] = [];
  for (let [word, at] = [0, 0]; at < numbers.length; ) {
    copied.push({
      path: words[word++] as BytePath,
      mode: (numbers[at++] as number) | 0,
      size: numbers[at++] as number,
      mtime: numbers[at++] as number,
      mtimeRest: (numbers[at++] as number) | 0,
      sourceCtime: numbers[at++] as number,
      sourceInode: numbers[at++] as number,
      ctime: numbers[at++] as number,
      ctimeRest: (numbers[at++] as number) | 0,
      inode: numbers[at++] as number,
      pack: words[word++] as BytePath,
      offset: numbers[at++] as number,
      digest: words[word++] as string,
      unsteady: numbers[at++] === 1,
    });
  }
  return { copied, missed };
}
