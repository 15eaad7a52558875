import { type BytePath, closeFd, Folder, parentPath, statOpen } from "@paddock/sys";
import type { Copied } from "./copied.ts";
import { PackWriter } from "./pack.ts";
import { newHash, pour, type Sinks } from "./pour.ts";

/** Up to this size, writing a file's bytes costs less than any way of sharing them. */
export const SMALL_FILE = 8192;
/** A blob is unpacked in memory. */
const LARGEST_BLOB = 32 * 2 ** 20;
/** Past this size, a clone costs less than a hash. */
const LARGEST_HASHED_CLONE = 2 ** 17;
/** Where git converts line ends or filters, no file is its blob, so only one in this many is tried. */
const MISSES_IN_A_ROW = 32;

export const mayBeKeptAsBlob = (size: number): boolean => size > SMALL_FILE && size <= LARGEST_BLOB;

/** Pours a file into its copy, unless that is a clone, and into some more sinks. */
export type Fill = (sinks: Pick<Sinks, "pack" | "hash">) => void;

/** One thread's way of keeping the contents that it copies: as a clone, as the id of a blob, or in a pack. */
export class Keeper {
  private readonly packs: Folder;
  private readonly pack: PackWriter;
  private clones = 0;
  private misses = 0;

  constructor(packs: string, name: BytePath) {
    this.packs = Folder.open(packs);
    this.pack = new PackWriter(this.packs, `${name}/0`);
  }

  close(): void {
    this.packs.use(() => this.pack.close());
  }

  keepBytes(copied: Copied, bytes: Buffer): void {
    this.place(copied).append(bytes);
  }

  /** What is kept has the bytes of the copy, which nobody else writes to. */
  keepFile(copied: Copied, copy: number, isClone: boolean, blob: string, fill: Fill): void {
    const isCheap = mayBeKeptAsBlob(copied.size) && (!isClone || copied.size <= LARGEST_HASHED_CLONE);
    const mayBeBlob = blob !== "" && isCheap && this.isWorthTrying();
    if (isClone && !mayBeBlob && this.keepClone(copied, copy)) fill({});
    else if (!mayBeBlob) fill({ pack: this.place(copied) });
    else if (!this.isBlob(copied, blob, fill)) pour(copy, statOpen(copy), { pack: this.place(copied) });
  }

  private isWorthTrying(): boolean {
    return ++this.misses < MISSES_IN_A_ROW || this.misses % MISSES_IN_A_ROW === 0;
  }

  private isBlob(copied: Copied, blob: string, fill: Fill): boolean {
    const hash = newHash("sha1").update(`blob ${copied.size}\0`);
    fill({ hash });
    if (hash.digest("hex") !== blob) return false;
    this.misses = 0;
    copied.digest = blob;
    return true;
  }

  private keepClone(copied: Copied, copy: number): boolean {
    const name = `${parentPath(this.pack.name)}/${++this.clones}`;
    const clone = this.packs.cloneFile(copy, name);
    if (clone === undefined) return false;
    closeFd(clone);
    copied.pack = name;
    return true;
  }

  private place(copied: Copied): PackWriter {
    copied.pack = this.pack.name;
    copied.offset = this.pack.length;
    return this.pack;
  }
}
