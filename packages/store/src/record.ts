import { type BytePath, type Folder, readFile, replaceFile, unless } from "@paddock/sys";
import type { Held, Holding } from "./space.ts";
import { fits, isCount, isPath, isText, isTime, listOf, type Shape } from "./state.ts";
import { FORMAT } from "./store-file.ts";

/** What is written about a snapshot when it is taken. Counts are of files and links, against the one before. */
export interface SnapshotRecord extends Holding {
  /** By the clock, in milliseconds since 1970. The name says later where the clock had gone back. */
  time: number;
  files: number;
  added: number;
  changed: number;
  removed: number;
  /** How many files are somebody's work, and how many such were lost. */
  work: number;
  lost: number;
  exclude: string[];
  /** What was there, but could not be saved. */
  missed: BytePath[];
}

type Head = Omit<SnapshotRecord, "heldAfter">;

const HEAD: Shape<Head & { format: number }> = {
  format: (value) => value === FORMAT,
  serial: isCount,
  time: isTime,
  files: Number.isInteger,
  added: isCount,
  changed: isCount,
  removed: isCount,
  work: Number.isInteger,
  lost: isCount,
  exclude: listOf(isText),
  missed: listOf(isPath),
  overhead: isCount,
};

const HELD = '"held":';
const PAIR = /^\[\s*(\d{1,15}),\s*(\d{1,15})\s*\]/;

export function writeRecord(root: Folder, path: BytePath, head: Head, held: Held[]): void {
  const start = JSON.stringify({ format: FORMAT, ...head }, null, 2).slice(0, -2);
  replaceFile(root, path, Buffer.from(`${start},\n  ${HELD} ${JSON.stringify(held)}\n}\n`), 0o600);
}

/** The list can be as long as the store, and its last few pairs answer most questions. So it is read from its end. */
function pairsAfter(list: Buffer, after: number): Held[] {
  const pairs: Held[] = [];
  for (let end = list.length; end > 0; ) {
    const start = list.lastIndexOf("[", end - 1);
    const [, serial = 0, bytes] = PAIR.exec(list.toString("latin1", start, end)) ?? [];
    if (Number(serial) <= after) break;
    pairs.push([Number(serial), Number(bytes)]);
    end = start;
  }
  return pairs.reverse();
}

/** Undefined where the record is missing, damaged or of another format. */
export function readRecord(root: Folder, path: BytePath): SnapshotRecord | undefined {
  const bytes = unless(["EFBIG"], () => readFile(root, path));
  const end = bytes?.indexOf(HELD) ?? -1;
  if (!bytes || end < 0 || !bytes.subarray(-8).includes("}")) return undefined;
  let head: unknown;
  try {
    head = JSON.parse(`${bytes.toString("utf8", 0, end)}${HELD}null}`);
  } catch {
    return undefined;
  }
  if (!fits(head, HEAD)) return undefined;
  return Object.assign(head, { heldAfter: (serial: number) => pairsAfter(bytes.subarray(end), serial) });
}
