import type { Hash } from "node:crypto";
import { fchmodSync } from "node:fs";
import {
  type BytePath,
  closeFd,
  DENIED,
  Folder,
  isLink,
  makeFolders,
  parentPath,
  type Stat,
  setOpenTime,
  statOpen,
  unless,
  withFd,
  writeAll,
} from "@paddock/sys";
import { Linker } from "./linker.ts";
import { PackWriter } from "./pack.ts";
import { pour } from "./pour.ts";
import { reasonFor, type Skipped } from "./walk.ts";

/** The folders of a copy, by absolute path, so that any thread can open them. */
export interface CopySettings {
  from: string;
  to: string;
  /** Where to hard-link the chosen files from. A file that cannot be linked is copied. */
  linkFrom?: string;
  /** Also keeps what is read in this folder of packs, under names that begin with `prefix`. */
  keep?: { packs: string; prefix: string };
  /** Also takes the SHA-256 of what is read. */
  digest?: boolean;
  /**
   * Makes do with a disk such as FAT: modes are not kept, a file holds a link's target, and an entry
   * whose name has no place there is refused without stopping the rest.
   */
  anyDisk?: boolean;
}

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
  /** Empty unless it was asked for, like `digest`. */
  pack: BytePath;
  offset: number;
  digest: string;
  /** It changed during every try, and is saved as last read. */
  unsteady: boolean;
}

const TRIES = 3;
/** A clone of less than this saves no more than its inode costs. */
const SMALLEST_KEPT_CLONE = 4097;
const SET_ID = 0o6000;
/** What a disk says of a feature that it lacks. */
export const UNSUPPORTED = ["EPERM", "ENOSYS", "ENOTSUP"];

/** One thread's share of a copy. */
export class Copier {
  private readonly from: Folder;
  private readonly to: Folder;
  private readonly linker: Linker | undefined;
  private readonly packs: Folder | undefined;
  private readonly pack: PackWriter | undefined;
  private readonly user = process.geteuid?.();
  private readonly devicesWithoutClones = new Set<number>();
  private readonly tolerated: string[];
  private readyFolder: BytePath = "";
  private keptClones = 0;

  constructor(
    private readonly settings: CopySettings,
    thread: number,
    private readonly onBytes: (count: number) => void,
  ) {
    this.tolerated = settings.anyDisk ? UNSUPPORTED : [];
    this.from = Folder.open(settings.from);
    this.to = Folder.open(settings.to);
    this.linker = settings.linkFrom === undefined ? undefined : new Linker(settings.linkFrom, this.to);
    this.packs = settings.keep && Folder.open(settings.keep.packs);
    this.pack = this.packs && new PackWriter(this.packs, `${settings.keep?.prefix}-${thread}/0`);
  }

  close(): void {
    for (const open of [this.from, this.to, this.linker, this.packs, this.pack]) open?.close();
  }

  /** Threads make the folders that they need, so none waits for another. Modes come last. */
  makeFolder(path: BytePath): void {
    if (path !== this.readyFolder) makeFolders(this.to, path, 0o700);
    this.readyFolder = path;
  }

  /** Links a file or a link if it has this size and time, and otherwise copies the original. */
  linkOrCopy(path: BytePath, size: number, mtime: number): Copied | Skipped | undefined {
    if (this.linker?.link(path, size, mtime)) return undefined;
    const original = unless(DENIED, () => this.from.stat(path));
    return original && isLink(original) ? this.copyLink(path) : this.copyFile(path);
  }

  copyLink(path: BytePath): Copied | Skipped {
    let source: Stat | undefined;
    let target: BytePath;
    try {
      [source, target] = [this.from.stat(path), this.from.readLink(path)];
    } catch (error) {
      return { path, reason: reasonFor(error) };
    }
    if (!source) return { path, reason: "vanished" };
    this.makeFolder(parentPath(path));
    const isMade = unless(this.tolerated, () => this.to.symlink(target, path) ?? true);
    if (!isMade) withFd(this.to.createFile(path, 0o600), (fd) => writeAll(fd, Buffer.from(target, "latin1")));
    this.to.setTime(path, source);
    const copied = this.begin(path, source);
    const hash = this.newHash();
    copied.size = target.length;
    this.pack?.append(Buffer.from(target, "latin1"));
    hash?.update(target, "latin1");
    return finish(copied, this.to.stat(path) as Stat, hash);
  }

  copyFile(path: BytePath): Copied | Skipped {
    this.makeFolder(parentPath(path));
    for (let tries = 1; ; tries++) {
      let source: { fd: number; stat: Stat };
      try {
        source = this.from.openFile(path);
      } catch (error) {
        return { path, reason: reasonFor(error) };
      }
      const copied = withFd(source.fd, (fd) => this.copyOpen(path, fd, source.stat));
      if (!copied.unsteady || tries === TRIES) return copied;
      this.to.unlink(path);
    }
  }

  private copyOpen(path: BytePath, from: number, source: Stat): Copied {
    const copied = this.begin(path, source);
    const hash = this.newHash();
    const clone = this.clone(from, source, path);
    // The copy is ours, so it must not run as us where the original ran as someone else.
    const mode = source.mode & (source.owner === this.user ? 0o7777 : 0o7777 & ~SET_ID);
    return withFd(clone ?? this.to.createFile(path, mode & 0o777), (to) => {
      if (clone === undefined) copied.size = pour(from, source, { to, pack: this.pack, hash, onBytes: this.onBytes });
      else this.readClone(clone, copied, hash);
      const after = statOpen(from);
      copied.unsteady = after.ctime !== source.ctime || after.size !== source.size || copied.size !== source.size;
      setOpenTime(to, source);
      const copy = statOpen(to);
      if ((copy.mode & 0o7777) === mode) return finish(copied, copy, hash);
      unless(this.tolerated, () => fchmodSync(to, mode));
      return finish(copied, statOpen(to), hash);
    });
  }

  private clone(from: number, source: Stat, path: BytePath): number | undefined {
    if (source.size === 0 || this.devicesWithoutClones.has(source.device)) return undefined;
    const clone = this.to.cloneFile(from, path);
    if (clone === undefined) this.devicesWithoutClones.add(source.device);
    return clone;
  }

  // What is kept and hashed comes from the clone, which nobody else writes to, so the three agree.
  private readClone(clone: number, copied: Copied, hash: Hash | undefined): void {
    const stat = statOpen(clone);
    const name = `${parentPath(copied.pack)}/${++this.keptClones}`;
    const kept = stat.size >= SMALLEST_KEPT_CLONE ? this.packs?.cloneFile(clone, name) : undefined;
    if (kept !== undefined) {
      closeFd(kept);
      Object.assign(copied, { pack: name, offset: 0 });
    }
    const pack = kept === undefined ? this.pack : undefined;
    copied.size = stat.size;
    if (pack || hash) pour(clone, stat, { pack, hash, onBytes: this.onBytes });
    else this.onBytes(stat.size);
  }

  private newHash(): Hash | undefined {
    if (!this.settings.digest) return undefined;
    const { createHash }: typeof import("node:crypto") = require("node:crypto");
    return createHash("sha256");
  }

  private begin(path: BytePath, { mode, size, mtime, mtimeRest, ctime, inode }: Stat): Copied {
    return {
      path,
      mode,
      size,
      mtime,
      mtimeRest,
      sourceCtime: ctime,
      sourceInode: inode,
      ctime: 0,
      ctimeRest: 0,
      inode: 0,
      pack: this.pack?.name ?? "",
      offset: this.pack?.length ?? 0,
      digest: "",
      unsteady: false,
    };
  }
}

function finish(copied: Copied, copy: Stat, hash: Hash | undefined): Copied {
  copied.ctime = copy.ctime;
  copied.ctimeRest = copy.ctimeRest;
  copied.inode = copy.inode;
  if (hash) copied.digest = hash.digest("hex");
  return copied;
}
