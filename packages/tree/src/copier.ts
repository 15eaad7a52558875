import type { Hash } from "node:crypto";
import { fchmodSync } from "node:fs";
import {
  type BytePath,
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
import type { Copied } from "./copied.ts";
import { type Fill, Keeper, SMALL_FILE } from "./keeper.ts";
import { Linker } from "./linker.ts";
import { newHash, pour } from "./pour.ts";
import { reasonFor, type Skipped } from "./walk.ts";

/** The folders of a copy, by absolute path, so that any thread can open them. */
export interface CopySettings {
  from: string;
  to: string;
  /** Where to hard-link the chosen files from. A file that cannot be linked is copied. */
  linkFrom?: string;
  /** Also keeps what is read in this folder of packs, under names that begin with `prefix`. */
  keep?: { packs: string; prefix: string };
  /** Or else takes the SHA-256 of what is read. */
  digest?: boolean;
  /**
   * Makes do with a disk such as FAT: modes are not kept, a file holds a link's target, and an entry
   * whose name has no place there is refused without stopping the rest.
   */
  anyDisk?: boolean;
}

const TRIES = 3;
/** The coarsest clock of a file system, in microseconds. */
const LONGEST_TICK = 4e6;
const SET_ID = 0o6000;
/** What a disk says of a feature that it lacks. */
export const UNSUPPORTED = ["EPERM", "ENOSYS", "ENOTSUP"];

/** One thread's share of a copy. */
export class Copier {
  private readonly from: Folder;
  private readonly to: Folder;
  private readonly linker: Linker | undefined;
  private readonly keeper: Keeper | undefined;
  private readonly user = process.geteuid?.();
  private readonly devicesWithoutClones = new Set<number>();
  private readonly tolerated: string[];
  private readyFolder: BytePath = "";

  constructor(
    private readonly settings: CopySettings,
    thread: number,
    private readonly onBytes: (count: number) => void,
  ) {
    this.tolerated = settings.anyDisk ? UNSUPPORTED : [];
    this.from = Folder.open(settings.from);
    this.to = Folder.open(settings.to);
    this.linker = settings.linkFrom === undefined ? undefined : new Linker(settings.linkFrom, this.to);
    this.keeper = settings.keep && new Keeper(settings.keep.packs, `${settings.keep.prefix}-${thread}`);
  }

  close(): void {
    for (const open of [this.from, this.to, this.linker, this.keeper]) open?.close();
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
    const copied = begin(path, source);
    const hash = this.newHash();
    copied.size = target.length;
    this.keeper?.keepBytes(copied, Buffer.from(target, "latin1"));
    hash?.update(target, "latin1");
    return finish(copied, this.to.stat(path) as Stat, hash);
  }

  /** `blob` is the id that the file is expected to have in git. */
  copyFile(path: BytePath, blob = ""): Copied | Skipped {
    this.makeFolder(parentPath(path));
    for (let tries = 1; ; tries++) {
      let source: { fd: number; stat: Stat };
      try {
        source = this.from.openFile(path);
      } catch (error) {
        return { path, reason: reasonFor(error) };
      }
      const copied = withFd(source.fd, (fd) => this.copyOpen(path, fd, source.stat, blob, tries));
      if (!copied.unsteady || tries === TRIES) return copied;
      this.to.unlink(path);
    }
  }

  private copyOpen(path: BytePath, from: number, source: Stat, blob: string, tries: number): Copied {
    const copied = begin(path, source);
    const hash = this.newHash();
    const clone = this.clone(from, source, path);
    // The copy is ours, so it must not run as us where the original ran as someone else.
    const mode = source.mode & (source.owner === this.user ? 0o7777 : 0o7777 & ~SET_ID);
    return withFd(clone ?? this.to.createFile(path, mode & 0o777), (to) => {
      // A clone would be read from the disk. The original is cached, and a write to one that is old moves its ctime.
      const isAtRest = () => tries === 1 && source.ctime < Date.now() * 1000 - LONGEST_TICK;
      const fill: Fill = ({ pack, hash }) => {
        const sinks = { to: clone === undefined ? to : undefined, pack, hash, onBytes: this.onBytes };
        if (clone === undefined || ((pack || hash) && isAtRest())) copied.size = pour(from, source, sinks);
        else if (pack || hash) copied.size = pour(clone, statOpen(clone), sinks);
        else {
          copied.size = statOpen(clone).size;
          this.onBytes(copied.size);
        }
      };
      if (this.keeper) this.keeper.keepFile(copied, to, clone !== undefined, blob, fill);
      else fill({ hash });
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
    if (source.size <= SMALL_FILE || this.devicesWithoutClones.has(source.device)) return undefined;
    const clone = this.to.cloneFile(from, path);
    if (clone === undefined) this.devicesWithoutClones.add(source.device);
    return clone;
  }

  private newHash(): Hash | undefined {
    return this.settings.digest ? newHash("sha256") : undefined;
  }
}

const begin = (path: BytePath, { mode, size, mtime, mtimeRest, ctime, inode }: Stat): Copied => ({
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
  pack: "",
  offset: 0,
  digest: "",
  unsteady: false,
});

function finish(copied: Copied, copy: Stat, hash: Hash | undefined): Copied {
  copied.ctime = copy.ctime;
  copied.ctimeRest = copy.ctimeRest;
  copied.inode = copy.inode;
  if (hash) copied.digest = hash.digest("hex");
  return copied;
}
