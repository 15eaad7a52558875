import {
  type BytePath,
  childPath,
  closeFd,
  isFolder,
  lastName,
  MISSING,
  parentPath,
  type Stat,
  statOpen,
  toBytePath,
  unless,
} from "@paddock/sys";
import type { Share } from "../driver.ts";
import { openWithoutLinks, refusal, statAt } from "./no-links.ts";
import { hashOf } from "./number.ts";
import { findBelow, namesIn } from "./search.ts";
import { type Noter, WHOLE_SHARE } from "./unattended.ts";

const ROOT = 1n;
const LONGEST_PATH = 4096;
const MOST_NODES = 2_000_000;
const MOST_PLACES = 8;
const GONE = [...MISSING, "ESTALE"];

/** A file that the guest's kernel knows by number. */
export interface Node {
  id: bigint;
  /** How often the guest has been told of it, less what it has forgotten. */
  lookups: number;
  /** Tells the guest that a number which it still holds has gone to a new file. */
  generation: number;
  /** Its names, the latest first. */
  places: { parent: Node; name: BytePath }[];
  /** Its size and ctime, as last told, and as they were when the guest last began to cache its contents. */
  told?: string;
  cached?: string | undefined;
}

/** What stands where a guest-local folder is mounted. Whatever the host has at that path stays hidden. */
const standIn = (path: BytePath): Stat => ({
  ...{ mode: 0o40755, size: 0, mtime: 0, mtimeRest: 0, ctime: 0, ctimeRest: 0 },
  ...{ inode: hashOf(path), device: -1, links: 2, owner: 0, blocks: 0 },
});

/**
 * A share's files by number. A number is made from the file's inode, so it stays good when the server is
 * restarted or the machine restored. No folder is kept open: each request walks from the top of the share.
 */
export class Tree {
  readonly root: Node = { id: ROOT, lookups: Number.POSITIVE_INFINITY, generation: 0, places: [] };
  private readonly nodes = new Map<bigint, Node>();
  private readonly lost = new Set<bigint>();
  private readonly source: BytePath;
  private readonly local: BytePath[];
  private device: number | undefined;

  constructor(
    share: Share,
    private readonly noting: Noter,
  ) {
    this.source = toBytePath(share.source);
    this.local = share.guestLocal.map(toBytePath);
  }

  idOf({ inode, device }: Stat): bigint {
    if (device < 0) return BigInt(inode) | (2047n << 53n);
    this.device ??= this.inside(this.root, statOpen).device;
    const disk = device === this.device && inode > 1 ? 0 : 1 + (device % 2039);
    return BigInt(inode) | (BigInt(disk) << 53n);
  }

  known(id: bigint): Node | undefined {
    return id === ROOT ? this.root : this.nodes.get(id);
  }

  node(id: bigint): Node {
    const node = this.known(id) ?? (this.lost.has(id) ? undefined : this.search(id));
    if (node) return node;
    if (this.lost.size < MOST_NODES) this.lost.add(id);
    throw refusal("ESTALE");
  }

  /** Notes that a file has this name. */
  place(parent: Node, name: BytePath, stat: Stat): Node {
    const id = this.idOf(stat);
    const node = this.nodes.get(id) ?? { id, lookups: 0, generation: 0, places: [] };
    const others = isFolder(stat) ? [] : node.places.filter((place) => place.parent !== parent || place.name !== name);
    node.places = [{ parent, name }, ...others.slice(0, MOST_PLACES)];
    if (this.nodes.size >= MOST_NODES) this.nodes.clear();
    this.nodes.set(id, node);
    return node;
  }

  /** Notes that the file has lost a name. */
  removed(stat: Stat): void {
    const node = this.nodes.get(this.idOf(stat));
    if (node && (isFolder(stat) || stat.links === 1)) node.generation++;
  }

  forget(id: bigint, lookups: number): void {
    const node = this.nodes.get(id);
    if (!node) return;
    node.lookups -= lookups;
    if (node.lookups <= 0) this.nodes.delete(id);
  }

  /** Runs `use` on the open folder. */
  inside<T>(node: Node, use: (folder: number) => T, purpose: "enter" | "list" = "enter"): T {
    const path = this.pathOf(node);
    if (this.local.includes(path)) throw refusal("EACCES");
    const fd = unless(MISSING, () => openWithoutLinks(this.onHost(path), purpose));
    if (fd === undefined) throw refusal("ESTALE");
    try {
      if (node !== this.root && this.idOf(statOpen(fd)) !== node.id) throw refusal("ESTALE");
      return use(fd);
    } finally {
      closeFd(fd);
    }
  }

  /** Runs `use` on the open folder, in order to change the name in it. */
  changing<T>(parent: Node, name: BytePath, use: (folder: number) => T): T {
    if (this.localAt(parent, name)) throw refusal("EBUSY");
    const paths = () => [childPath(this.pathOf(parent), name)];
    return this.noting(paths, () => this.inside(parent, use));
  }

  /** Runs `change` on a file which is no folder. One with several names may have any, anywhere in the share. */
  changingFile<T>(id: bigint, change: () => T): T {
    const paths = (): BytePath[] => {
      const node = this.node(id);
      if (this.at(node, (_, __, { links }) => links) > 1) return [WHOLE_SHARE];
      return node.places.map(({ parent, name }) => childPath(this.pathOf(parent), name));
    };
    return this.noting(() => unless(["ESTALE"], paths) ?? [], change);
  }

  /** Runs `use` on the folder that holds the file, and its name there. ESTALE makes the guest look it up again. */
  at<T>(node: Node, use: (folder: number, name: BytePath, stat: Stat) => T): T {
    if (node === this.root) return this.inside(node, (folder) => use(folder, ".", statOpen(folder)));
    for (const { parent, name } of node.places) {
      const local = this.localAt(parent, name);
      if (local) return use(-1, name, local);
      const done = unless(["ESTALE"], () =>
        this.inside(parent, (folder) => {
          const stat = unless(GONE, () => statAt(folder, name));
          return stat && this.idOf(stat) === node.id ? { result: use(folder, name, stat) } : undefined;
        }),
      );
      if (done) return done.result;
    }
    throw refusal("ESTALE");
  }

  /** What has a name in a folder, which is open as `folder`. */
  child(parent: Node, folder: number, name: BytePath): Stat {
    return this.localAt(parent, name) ?? statAt(folder, name);
  }

  list(node: Node): BytePath[] {
    const path = this.pathOf(node);
    const names = this.inside(node, (folder) => namesIn(folder, this.onHost(path)), "list");
    return [...new Set([...names, ...this.local.filter((local) => parentPath(local) === path).map(lastName)])];
  }

  private localAt(parent: Node, name: BytePath): Stat | undefined {
    const path = this.local.length > 0 ? childPath(this.pathOf(parent), name) : "";
    return this.local.includes(path) ? standIn(path) : undefined;
  }

  private onHost(path: BytePath): BytePath {
    return path ? `${this.source}/${path}` : this.source;
  }

  private pathOf(node: Node): BytePath {
    let path = "";
    for (let [place] = node.places; place; [place] = place.parent.places) {
      path = path ? `${place.name}/${path}` : place.name;
      // This also ends a circle, which renames on the host can leave in the table.
      if (path.length > LONGEST_PATH) throw refusal("ENAMETOOLONG");
    }
    return path;
  }

  /** Finds a file that the guest knows from before this server began, such as a process's working folder. */
  private search(id: bigint): Node | undefined {
    const path = findBelow(this.source, (stat) => this.idOf(stat) === id);
    const step = (parent: Node, name: BytePath): Node =>
      this.inside(parent, (folder) => this.place(parent, name, statAt(folder, name)));
    const node = path?.split("/").reduce(step, this.root);
    return node?.id === id ? node : undefined;
  }
}
