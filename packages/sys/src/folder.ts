import { constants } from "node:fs";
import { constants as os } from "node:os";
import * as at from "./at-calls.ts";
import { shareBlocks } from "./blocks.ts";
import { type BytePath, childPath, isWithin, lastName, parentPath, toBytePath, toNative, toText } from "./byte-path.ts";
import { closeFd, withFd } from "./descriptor.ts";
import { checked, errno, isMac, systemError } from "./libc.ts";
import { listNames } from "./list-names.ts";
import { AT_SYMLINK_NOFOLLOW, isFile, lastStat, queryAt, type Stat, statOpen } from "./stat.ts";
import { type Modified, toTimespecs } from "./times.ts";

const { O_RDONLY, O_RDWR, O_CREAT, O_EXCL, O_NOFOLLOW, O_NONBLOCK, O_NOCTTY } = constants;
const { ENOENT, ENOTDIR, ELOOP, EINVAL } = os.errno;
const CLONE_NOOWNERCOPY = 2;
const MOST_HELD = 16;

/**
 * An open folder, and the way to everything below it. Each step of a path is opened from the step
 * before with O_NOFOLLOW, so no link is ever followed, however the tree changes meanwhile. The folders
 * on the way to the last path stay open, which makes a run of neighbouring paths cheap.
 */
export class Folder {
  private readonly trail: { path: BytePath; fd: number }[];

  private readonly held = new Map<BytePath, number>();

  private constructor(
    /** For messages, and for opening the folder again in another thread. */
    readonly path: string,
    readonly fd: number,
  ) {
    this.trail = [{ path: "", fd }];
  }

  /** Links in `path` itself are followed: it is the caller's word. */
  static open(path: string): Folder {
    return new Folder(path, checked(at.openat(at.AT_FDCWD, path, at.O_FOLDER), "open", path));
  }

  /** Runs `use` on the open folder, then closes it. */
  static with<T>(path: string, use: (folder: Folder) => T): T {
    return Folder.open(path).use(use);
  }

  use<T>(use: (folder: Folder) => T): T {
    try {
      return use(this);
    } finally {
      this.close();
    }
  }

  close(): void {
    for (const step of this.trail.splice(0)) closeFd(step.fd);
    this.release();
  }

  /** A folder below this one, or this one again, to be closed on its own. */
  openFolder(path: BytePath): Folder {
    return new Folder(this.nameOf(path), this.open(path, at.O_FOLDER));
  }

  /** The whole path, as text for a message. */
  nameOf(path: BytePath): string {
    return path ? `${this.path}/${toText(path)}` : this.path;
  }

  /** Undefined where there is nothing, or where the way leads through a link or a file. */
  stat(path: BytePath): Stat | undefined {
    const parent = this.tryEnter(parentPath(path));
    if (parent >= 0 && queryAt(parent, this.leaf(path)) === 0) return lastStat();
    if (errno() === ENOENT || errno() === ENOTDIR || errno() === ELOOP) return undefined;
    throw systemError("stat", this.nameOf(path));
  }

  /** The names in a folder, in byte order. Regular files that `wantsFile` refuses may be left out. */
  list(path: BytePath, wantsFile?: (name: BytePath) => boolean): BytePath[] {
    return listNames(this.enter(path), () => Buffer.from(childPath(toBytePath(this.path), path), "latin1"), wantsFile);
  }

  /** Opens a regular file for reading. Anything else fails with ELOOP or ENXIO, and never blocks. */
  openFile(path: BytePath): { fd: number; stat: Stat } {
    const fd = at.openat(this.parent(path), this.leaf(path), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_NOFOLLOW);
    // That is macOS's word for a socket.
    if (fd >= 0 || errno() !== os.errno.EOPNOTSUPP) {
      const stat = statOpen(this.check(fd, "open", path));
      if (isFile(stat)) return { fd, stat };
      closeFd(fd);
    }
    throw systemError("open", this.nameOf(path), os.errno.ENXIO);
  }

  /** For a file that never changes, and is read again and again. The descriptor is good until the next call. */
  heldFile(path: BytePath): number {
    if (!this.held.has(path)) {
      if (this.held.size === MOST_HELD) this.release();
      this.held.set(path, this.openFile(path).fd);
    }
    return this.held.get(path) as number;
  }

  private release(): void {
    for (const fd of this.held.values()) closeFd(fd);
    this.held.clear();
  }

  /** Makes a file that is not there yet, open for reading and writing. The umask applies. */
  createFile(path: BytePath, mode = 0o666): number {
    return this.open(path, O_RDWR | O_CREAT | O_EXCL, mode);
  }

  /** Makes a file that shares the blocks of `from`, and opens it. Undefined where the file system cannot. */
  cloneFile(from: number, path: BytePath): number | undefined {
    if (isMac) {
      const made = at.fclonefileat(from, this.parent(path), this.leaf(path), CLONE_NOOWNERCOPY) === 0;
      if (!made) return undefined;
      const clone = this.open(path, O_RDONLY);
      // A clone has the original's flags, and one that is locked could be neither changed nor removed.
      at.fchflags(clone, 0);
      return clone;
    }
    const fd = this.createFile(path, 0o600);
    if (shareBlocks(from, fd)) return fd;
    closeFd(fd);
    this.unlink(path);
    return undefined;
  }

  readLink(path: BytePath): BytePath {
    const target = Buffer.allocUnsafe(4096);
    const length = at.readlinkat(this.parent(path), this.leaf(path), target, target.length);
    return target.toString("latin1", 0, this.check(length, "readlink", path));
  }

  symlink(target: BytePath, path: BytePath): void {
    this.check(at.symlinkat(toNative(target), this.parent(path), this.leaf(path)), "symlink", path);
  }

  mkdir(path: BytePath, mode = 0o777): void {
    this.check(at.mkdirat(this.parent(path), this.leaf(path), mode), "mkdir", path);
  }

  unlink(path: BytePath): void {
    this.check(at.unlinkat(this.parent(path), this.leaf(path), 0), "unlink", path);
  }

  rmdir(path: BytePath): void {
    this.check(at.unlinkat(this.parent(path), this.leaf(path), at.AT_REMOVEDIR), "rmdir", path);
  }

  /** Fails on a link, rather than change what it points to. */
  chmod(path: BytePath, mode: number): void {
    this.check(at.fchmodat(this.parent(path), this.leaf(path), mode & 0o7777, AT_SYMLINK_NOFOLLOW), "chmod", path);
  }

  setTime(path: BytePath, time: Modified): void {
    this.check(at.utimensat(this.parent(path), this.leaf(path), toTimespecs(time), AT_SYMLINK_NOFOLLOW), "utime", path);
  }

  rename(path: BytePath, to: Folder, toPath: BytePath): void {
    this.between(path, to, toPath, "rename", at.renameat);
  }

  hardLink(path: BytePath, to: Folder, toPath: BytePath): void {
    this.between(path, to, toPath, "link", (...ends) => at.linkat(...ends, 0));
  }

  private between(path: BytePath, to: Folder, toPath: BytePath, name: string, call: (...ends: unknown[]) => number) {
    const from = (parent: number) =>
      to.check(call(parent, this.leaf(path), to.parent(toPath), to.leaf(toPath)), name, toPath);
    // Going to the second path would close the first one's folder.
    if (to === this && parentPath(path) !== parentPath(toPath)) withFd(this.open(parentPath(path), at.O_FOLDER), from);
    else from(this.parent(path));
  }

  private open(path: BytePath, flags: number, mode?: number): number {
    return this.check(at.openat(this.parent(path), this.leaf(path), flags | O_NOFOLLOW, mode), "open", path);
  }

  private check(result: number, syscall: string, path: BytePath): number {
    if (result < 0) throw systemError(syscall, this.nameOf(path));
    return result;
  }

  private leaf(path: BytePath): string | Buffer {
    const name = lastName(path);
    if (name === "..") throw systemError("open", this.nameOf(path), EINVAL);
    return name ? toNative(name) : ".";
  }

  private parent(path: BytePath): number {
    return this.enter(parentPath(path));
  }

  private enter(folder: BytePath): number {
    return this.check(this.tryEnter(folder), "open", folder);
  }

  private tryEnter(folder: BytePath): number {
    let here = this.trail[this.trail.length - 1];
    while (here && here.path !== folder && !isWithin(folder, here.path)) {
      closeFd(here.fd);
      this.trail.pop();
      here = this.trail[this.trail.length - 1];
    }
    if (!here) throw systemError("open", this.path, os.errno.EBADF);
    while (here.path !== folder) {
      const end = folder.indexOf("/", here.path.length + 1);
      const path: BytePath = end < 0 ? folder : folder.slice(0, end);
      const fd = at.openat(here.fd, this.leaf(path), at.O_FOLDER | O_NOFOLLOW);
      if (fd < 0) return fd;
      here = { path, fd };
      this.trail.push(here);
    }
    return here.fd;
  }
}
