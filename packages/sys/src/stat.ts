import { checked, isMac, native } from "./libc.ts";

export interface Stat {
  /** Type and permission bits. */
  mode: number;
  size: number;
  /** Microseconds since 1970, like `ctime`. */
  mtime: number;
  /** The nanoseconds of mtime that do not fill a microsecond. */
  mtimeRest: number;
  ctime: number;
  ctimeRest: number;
  /** The low 53 bits. */
  inode: number;
  device: number;
  links: number;
  owner: number;
  /** In units of 512 bytes. */
  blocks: number;
}

type Typed = { mode: number };
export const typeOf = ({ mode }: Typed): number => mode & 0o170000;
export const isFile = (entry: Typed): boolean => typeOf(entry) === 0o100000;
export const isFolder = (entry: Typed): boolean => typeOf(entry) === 0o040000;
export const isLink = (entry: Typed): boolean => typeOf(entry) === 0o120000;

export const AT_SYMLINK_NOFOLLOW = isMac ? 0x20 : 0x100;
const AT_EMPTY_PATH = 0x1000;
const STATX_BASIC_STATS = 0x7ff;
// Called by number because musl has no wrapper for statx before 1.2.5.
const SYS_STATX = process.arch === "x64" ? 332 : 291;

const statx = native("long syscall(long, long, const char *, long, long, void *)");
const inode64 = process.arch === "x64" ? "64" : "";
const macStatAt = native(`int fstatat${inode64}(int, const char *, void *, int)`);
const macStat = native(`int fstat${inode64}(int, void *)`);

// Byte offsets in Linux's `struct statx`, which is the same on every processor, and in macOS's `struct stat`.
const AT = isMac
  ? { mode: 4, inode: 8, mtime: 48, ctime: 64, size: 96, blocks: 104 }
  : { mode: 28, inode: 32, size: 40, blocks: 48, ctime: 96, mtime: 112 };

const raw = new Uint8Array(new ArrayBuffer(256));
const view = new DataView(raw.buffer);
const u32 = (at: number): number => view.getUint32(at, true);
const i64 = (at: number): number => view.getInt32(at + 4, true) * 2 ** 32 + u32(at);
const microseconds = (at: number): number => i64(at) * 1e6 + Math.floor(u32(at + 8) / 1000);

/** The answer to the last `queryAt` that succeeded. */
export function lastStat(): Stat {
  return {
    mode: view.getUint16(AT.mode, true),
    size: i64(AT.size),
    mtime: microseconds(AT.mtime),
    mtimeRest: u32(AT.mtime + 8) % 1000,
    ctime: microseconds(AT.ctime),
    ctimeRest: u32(AT.ctime + 8) % 1000,
    inode: (u32(AT.inode + 4) & 0x1fffff) * 2 ** 32 + u32(AT.inode),
    device: isMac ? u32(0) : u32(136) * 2 ** 20 + u32(140),
    links: isMac ? view.getUint16(6, true) : u32(16),
    owner: u32(isMac ? 16 : 20),
    blocks: i64(AT.blocks),
  };
}

/** lstat of a name in an open folder; negative on failure. */
export const queryAt = (folderFd: number, name: string | Buffer): number =>
  isMac
    ? macStatAt(folderFd, name, raw, AT_SYMLINK_NOFOLLOW)
    : statx(SYS_STATX, folderFd, name, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS, raw);

const memmove = native("uintptr_t memmove(void *, void *, size_t)");
const statxByAddress = native("long syscall(long, long, long, long, long, long)");
const macStatByAddress = native(`int fstatat${inode64}(int, long, long, int)`);

/**
 * `queryAt` for names that lie in `names`, each ended by a NUL, and are given by where they start.
 * koffi passes a number in half the time of a string or a buffer.
 */
export function queryAmong(names: Uint8Array): (folderFd: number, start: number) => number {
  const [first, answer] = [memmove(names, names, 0), memmove(raw, raw, 0)];
  return (folderFd, start) => {
    if (!(start >= 0 && start < names.length && names[names.length - 1] === 0)) return -1;
    return isMac
      ? macStatByAddress(folderFd, first + start, answer, AT_SYMLINK_NOFOLLOW)
      : statxByAddress(SYS_STATX, folderFd, first + start, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS, answer);
  };
}

export function statOpen(fd: number): Stat {
  checked(isMac ? macStat(fd, raw) : statx(SYS_STATX, fd, "", AT_EMPTY_PATH, STATX_BASIC_STATS, raw), "fstat");
  return lastStat();
}
