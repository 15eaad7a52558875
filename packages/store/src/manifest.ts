import { Failure, t } from "@paddock/cli";
import { type BytePath, isWithin, readFile, unless, withFd, writeAll } from "@paddock/sys";
import { inWalkOrder, writeState } from "@paddock/tree";
import { about } from "./catalog.ts";
import { decodePage, encodePage, type Page } from "./manifest-page.ts";
import { isText, listOf, optional, type Shape, tryReadState } from "./state.ts";
import type { Store } from "./store.ts";
import { FORMAT } from "./store-file.ts";

/** A folder, file or link of a snapshot. */
export interface Entry {
  mode: number;
  size: number;
  /** In microseconds. */
  mtime: number;
  /** The SHA-256 of a file's contents or a link's target. Empty for a folder, and where there is no manifest. */
  digest: string;
  /** The serial of the snapshot that made this copy, and the bytes that the copy takes. */
  born: number;
  space: number;
}

/** Entries to put in a manifest, or with undefined to take out. */
export type Edits = Map<BytePath, Entry | undefined>;

/** A page's first path, and its file. */
type PageLine = [BytePath, string];

const INDEX_FILE = "pages.json";
const PAGE_ROWS = 256;

const INDEX: Shape<{ rows: PageLine[]; sum?: number }> = {
  rows: listOf(
    (line) => Array.isArray(line) && isText(line[0]) && /^\d+-\d+\.json\.gz$/.test(line[1]) && isText(line[1]),
  ),
  sum: optional(Number.isInteger),
};

/** A page has gzip's checksum. Without one here (FNV-1a), a lost line would look like deleted files. */
function sumOf(lines: PageLine[]): number {
  const text = lines.join();
  let sum = 0x811c9dc5 | 0;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum;
}

export class DamagedManifest extends Failure {}

/**
 * A snapshot's entries, in walk order and cut into pages. A page is read when it is first asked about, and
 * the next snapshot links the pages that it leaves as they are. So both cost what changed, not what there is.
 */
export class Manifest {
  private readonly pages: PageLine[];
  private readonly loaded = new Map<number, Map<BytePath, Entry>>();

  /** Without a name it is the empty one that a first snapshot builds on. */
  constructor(
    private readonly store: Store,
    private readonly name?: string,
  ) {
    const index = name ? tryReadState(store.root, about(name, INDEX_FILE), INDEX) : undefined;
    this.pages = index?.rows ?? [];
    const isSound = this.pages[0]?.[0] === "" && (index?.sum === undefined || index.sum === sumOf(this.pages));
    if (name && !isSound) throw this.damaged();
  }

  get(path: BytePath): Entry | undefined {
    return this.pages.length > 0 ? this.page(this.pageOf(path)).get(path) : undefined;
  }

  /** The entries in walk order, from `first` on. */
  *entries(first: BytePath = ""): Generator<[BytePath, Entry]> {
    const start = this.pageOf(first);
    for (let at = start; at < this.pages.length; at++) {
      if (at > start) yield* this.read(at);
      else for (const row of this.page(at)) if (inWalkOrder(row[0], first) >= 0) yield row;
    }
  }

  /** The files of the pages that tell of a path and all below it. Snapshots that share them agree about it. */
  pagesOf(path: BytePath): string {
    const start = this.pageOf(path);
    const lines = this.pages.filter(([first], at) => at === start || (at > start && isWithin(first, path)));
    return lines.map(([, file]) => file).join();
  }

  /** Writes the manifest of the next snapshot. Returns the bytes that it does not share with this one. */
  writeNext(name: string, serial: number, edits: Edits): number {
    const { root } = this.store;
    const edited = new Map<number, BytePath[]>();
    for (const path of edits.keys()) {
      const at = this.pageOf(path);
      edited.get(at)?.push(path) ?? edited.set(at, [path]);
    }
    const index: PageLine[] = [];
    let bytes = 0;
    for (let at = 0; at < Math.max(this.pages.length, 1); at++) {
      const line = this.pages[at];
      if (line && !edited.has(at) && Number.parseInt(line[1], 10) < serial && this.link(line[1], name)) {
        index.push(line);
        continue;
      }
      const old = line ? this.page(at) : new Map<BytePath, Entry>();
      const entryAt = (path: BytePath) => (edits.has(path) ? edits.get(path) : old.get(path));
      const paths = [...old.keys(), ...(edited.get(at) ?? []).filter((path) => !old.has(path))].sort(inWalkOrder);
      for (const part of cut(paths.filter(entryAt))) {
        const file = `${serial}-${index.length}.json.gz`;
        const page = encodePage(part.map((path) => [path, entryAt(path) as Entry]));
        withFd(root.createFile(about(name, file), 0o600), (fd) => writeAll(fd, page));
        index.push([part[0] as BytePath, file]);
        bytes += page.length;
      }
    }
    writeState(root, about(name, INDEX_FILE), FORMAT, { sum: sumOf(index), rows: index });
    return bytes;
  }

  private link(file: string, toSnapshot: string): boolean {
    const { root } = this.store;
    try {
      root.hardLink(about(this.name ?? "", file), root, about(toSnapshot, file));
      return true;
    } catch {
      return false; // The page is written anew, which meets any error that matters.
    }
  }

  private pageOf(path: BytePath): number {
    let [low, high] = [0, this.pages.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (inWalkOrder((this.pages[middle] as PageLine)[0], path) <= 0) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private page(at: number): Map<BytePath, Entry> {
    const page = this.loaded.get(at) ?? new Map(this.read(at));
    this.loaded.set(at, page);
    return page;
  }

  private read(at: number): Page {
    const [first, file] = this.pages[at] as PageLine;
    const packed = unless(["EIO", "EFBIG"], () => readFile(this.store.root, about(this.name ?? "", file)));
    const page = packed && decodePage(packed, first);
    if (!page) throw this.damaged(file);
    return page;
  }

  damaged(file = INDEX_FILE): DamagedManifest {
    return new DamagedManifest(this.store.pathOf(about(this.name ?? "", file)), t`is damaged or missing`);
  }
}

/** Pages of at least PAGE_ROWS where there are that many, and of less than twice that. */
function cut(paths: BytePath[]): BytePath[][] {
  const count = Math.max(Math.floor(paths.length / PAGE_ROWS), Math.sign(paths.length));
  const edge = (at: number) => Math.floor((at * paths.length) / count);
  return Array.from({ length: count }, (_, at) => paths.slice(edge(at), edge(at + 1)));
}

/** The result of `read`, or undefined where it meets a damaged manifest. */
export function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof DamagedManifest) return undefined;
    throw error;
  }
}
