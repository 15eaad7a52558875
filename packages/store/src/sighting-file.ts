import { readFile, replaceFile, unless } from "@paddock/sys";
import { COLUMNS, Sighting } from "./sighting.ts";
import { checksum } from "./state.ts";
import type { Store } from "./store.ts";
import { FORMAT, HIDDEN } from "./store-file.ts";

const FILE = `${HIDDEN}/last-scan`;
/** The parts begin at multiples of this, so that numbers are read in place. */
const WORD = 8;

const padded = (length: number): number => Math.ceil(length / WORD) * WORD;

/** Keeps a sighting for the next scan, as the state of the source that `snapshot` holds. */
export function saveSighting(store: Store, snapshot: string, { time, exclude, paths, marks }: Sighting): void {
  const names = paths.join("\0");
  const facts = { format: FORMAT, snapshot, time, exclude, count: paths.length, length: names.length };
  const head = Buffer.from(`${JSON.stringify(facts)}\n`);
  const numbers = Buffer.from(marks.buffer, marks.byteOffset, paths.length * COLUMNS * WORD);
  const file = Buffer.alloc(padded(head.length) + numbers.length + padded(names.length) + WORD);
  head.copy(file);
  numbers.copy(file, padded(head.length));
  file.write(names, padded(head.length) + numbers.length, "latin1");
  file.writeInt32LE(checksum(file.subarray(0, -WORD)), file.length - WORD);
  replaceFile(store.root, FILE, file, 0o600);
}

/** Undefined unless what was kept is whole, and belongs to `snapshot`. */
export function loadSighting(store: Store, snapshot: string): Sighting | undefined {
  const file = unless(["EFBIG"], () => readFile(store.root, FILE, 2 ** 31));
  if (!file || file.length <= WORD || file.length % WORD > 0) return undefined;
  if (file.readInt32LE(file.length - WORD) !== checksum(file.subarray(0, -WORD))) return undefined;
  const headLength = file.indexOf("\n") + 1;
  const head = JSON.parse(file.toString("utf8", 0, headLength));
  if (head.format !== FORMAT || head.snapshot !== snapshot) return undefined;
  const marks = new Float64Array(file.buffer, file.byteOffset + padded(headLength), head.count * COLUMNS);
  const start = padded(headLength) + marks.byteLength;
  return new Sighting(head.time, head.exclude, file.toString("latin1", start, start + head.length).split("\0"), marks);
}
