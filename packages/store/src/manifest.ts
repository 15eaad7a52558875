import { Failure, t } from "@paddock/cli";
import { type BytePath, hasCode, readFile, withFd, writeAll } from "@paddock/sys";
import { inWalkOrder, writeState } from "@paddock/tree";
import { about } from "./catalog.ts";
import { type Store, tryReadState } from "./store.ts";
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
type Row = [BytePath, number, number, number, string, number, number];

const INDEX_FILE = "pages.json";
const PAGE_ROWS = 256;

const zlib = (): typeof import("node:zlib") => require("node:zlib");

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
    const index = name ? tryReadState<{ rows: PageLine[] }>(store.root, about(name, INDEX_FILE)) : { rows: [] };
    if (!Array.isArray(index?.rows)) throw this.damaged(INDEX_FILE);
    this.pages = index.rows;
  }

  get(path: BytePath): Entry | undefined {
    return this.pages.length > 0 ? this.page(this.pageOf(path)).get(path) : undefined;
  }

  /** The entries in walk order, from `first` on. */
  *entries(first: BytePath = ""): Generator<[BytePath, Entry]> {
    const start = this.pageOf(first);
    for (let at = start; at < this.pages.length; at++) {
      for (const row of this.read(at)) if (at > start || inWalkOrder(row[0], first) >= 0) yield row;
    }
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
      if (line && !edited.has(at) && this.link(line[1], name)) {
        index.push(line);
        continue;
      }
      const old = line ? this.page(at) : new Map<BytePath, Entry>();
      const entryAt = (path: BytePath) => (edits.has(path) ? edits.get(path) : old.get(path));
      const paths = [...old.keys(), ...(edited.get(at) ?? []).filter((path) => !old.has(path))].sort(inWalkOrder);
      for (const part of cut(paths.filter(entryAt))) {
        const file = `${serial}-${index.length}.json.gz`;
        const page = encode(part.map((path) => toRow(path, entryAt(path) as Entry)));
        withFd(root.createFile(about(name, file), 0o600), (fd) => writeAll(fd, page));
        index.push([part[0] as BytePath, file]);
        bytes += page.length;
      }
    }
    writeState(root, about(name, INDEX_FILE), FORMAT, { rows: index });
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

  private read(at: number): [BytePath, Entry][] {
    const [, file] = this.pages[at] as PageLine;
    try {
      const packed = readFile(this.store.root, about(this.name ?? "", file)) ?? "";
      return (JSON.parse(zlib().gunzipSync(packed).toString()) as Row[]).map(fromRow);
    } catch (error) {
      if (error instanceof SyntaxError || hasCode(error, "Z_DATA_ERROR", "Z_BUF_ERROR", "EIO"))
        throw this.damaged(file);
      throw error;
    }
  }

  private damaged(file: string): DamagedManifest {
    return new DamagedManifest(this.store.pathOf(about(this.name ?? "", file)), t`is damaged or missing`);
  }
}

/** Pages of at least PAGE_ROWS where there are that many, and of less than twice that. */
function cut(paths: BytePath[]): BytePath[][] {
  const count = Math.max(Math.floor(paths.length / PAGE_ROWS), Math.sign(paths.length));
  const edge = (at: number) => Math.floor((at * paths.length) / count);
  return Array.from({ length: count }, (_, at) => paths.slice(edge(at), edge(at + 1)));
}

const toRow = (path: BytePath, { mode, size, mtime, digest, born, space }: Entry): Row => [
  path,
  mode,
  size,
  mtime,
  digest,
  born,
  space,
];

const fromRow = ([path, mode, size, mtime, digest, born, space]: Row): [BytePath, Entry] => [
  path,
  { mode, size, mtime, digest, born, space },
];

const encode = (rows: Row[]): Buffer =>
  zlib().gzipSync(`[\n${rows.map((row) => JSON.stringify(row)).join(",\n")}\n]\n`, { level: 1 });
