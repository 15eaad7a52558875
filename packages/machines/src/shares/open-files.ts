import { constants } from "node:fs";
import { type BytePath, checked, closeFd, isFile, openat, type Stat, statOpen, toNative, unless } from "@paddock/sys";
import { GUEST } from "./fuse.ts";
import { refusal } from "./no-links.ts";
import type { Node, Tree } from "./tree.ts";

const { O_NOFOLLOW, O_NONBLOCK, O_NOCTTY, O_RDWR, O_WRONLY } = constants;
const MOST_OPEN = 4096;
const MOST_LISTED = 2_000_000;

/** Opens a regular file, and nothing else. */
export function openRegular(folder: number, name: BytePath, flags: number, mode = 0): { fd: number; stat: Stat } {
  const fd = checked(openat(folder, toNative(name), flags | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY, mode), "open");
  const stat = statOpen(fd);
  if (isFile(stat)) return { fd, stat };
  closeFd(fd);
  throw refusal("ENXIO");
}

/** What the guest has open. A handle that is not here, being from before a restart or crowded out, is opened again. */
export class OpenFiles {
  private readonly files = new Map<bigint, { fd: number; id: bigint }>();
  private readonly listings = new Map<bigint, BytePath[]>();
  private listed = 0;
  // No handle of an earlier server is given out again.
  private last = BigInt(Math.floor(Math.random() * 2 ** 30)) << 32n;

  constructor(private readonly tree: Tree) {}

  newHandle(): bigint {
    return ++this.last;
  }

  add(handle: bigint, id: bigint, fd: number): void {
    const [oldest] = this.files.keys();
    if (oldest !== undefined && this.files.size >= MOST_OPEN) this.release(oldest);
    this.files.set(handle, { fd, id });
  }

  /** `flags` are the guest's, of which only reading and writing count. */
  fd(handle: bigint, id: bigint, flags: number): number {
    const open = this.files.get(handle);
    // A change is noted under the names of `id`, so the handle must not lead to another file.
    if (open && open.id !== id) throw refusal("EBADF");
    if (open) return open.fd;
    const { fd } = this.tree.at(this.tree.node(id), (folder, name, stat) => {
      // Even to open a device can do something.
      if (!isFile(stat)) throw refusal("ENXIO");
      const access = flags & GUEST.O_ACCMODE;
      // Not every request tells how its file was opened, so one that writes may be followed by one that reads.
      const both = access === O_WRONLY ? unless(["EACCES"], () => openRegular(folder, name, O_RDWR)) : undefined;
      return both ?? openRegular(folder, name, access);
    });
    this.add(handle, id, fd);
    return fd;
  }

  /** For a file that has lost its name. */
  anyOf(node: Node): number | undefined {
    for (const { fd, id } of this.files.values()) if (id === node.id) return fd;
    return undefined;
  }

  /** A folder's names as they were when the guest began to read them, so that removals shift none. */
  listing(handle: bigint, node: Node, isFresh: boolean): BytePath[] {
    const names = (!isFresh && this.listings.get(handle)) || [".", "..", ...this.tree.list(node)];
    this.dropListing(handle);
    for (const oldest of this.listings.keys()) {
      if (this.listings.size < MOST_OPEN && this.listed < MOST_LISTED) break;
      this.dropListing(oldest);
    }
    this.listings.set(handle, names);
    this.listed += names.length;
    return names;
  }

  private dropListing(handle: bigint): void {
    this.listed -= this.listings.get(handle)?.length ?? 0;
    this.listings.delete(handle);
  }

  release(handle: bigint): void {
    const open = this.files.get(handle);
    this.files.delete(handle);
    this.dropListing(handle);
    if (open) closeFd(open.fd);
  }

  close(): void {
    for (const handle of this.files.keys()) this.release(handle);
  }
}
