import { Failure, t } from "@paddock/cli";
import { type BytePath, closeFd, type Folder, isLink, readAt, statOpen, withFd } from "@paddock/sys";

export const CHUNK = 2 ** 20;

/** One state of a file or a link, wherever its bytes are kept. A link's bytes are its target. */
export interface Version {
  /** Type and permission bits. */
  mode: number;
  size: number;
  /** Exactly `size` bytes, in fresh buffers of CHUNK bytes but for the last. It can be called again. */
  chunks(): Iterable<Buffer>;
  /** Makes a file that shares its blocks. False, with nothing made, where that cannot be done. */
  cloneTo?(folder: Folder, path: BytePath): boolean;
}

/** A path whose state differs. An absent side has no file or link there. */
export interface Change {
  path: BytePath;
  before: Version | undefined;
  after: Version | undefined;
}

/** All that git keeps of a mode. */
export const gitMode = (entry: { mode: number }): number =>
  isLink(entry) ? 0o120000 : entry.mode & 0o100 ? 0o100755 : 0o100644;

export function bytesVersion(mode: number, bytes: Buffer): Version {
  return {
    mode,
    size: bytes.length,
    *chunks() {
      for (let at = 0; at < bytes.length; at += CHUNK) yield bytes.subarray(at, at + CHUNK);
    },
  };
}

export function* readChunks(fd: number, size: number, offset: number, name: () => string): Generator<Buffer> {
  for (let at = 0; at < size; at += CHUNK) {
    const length = Math.min(CHUNK, size - at);
    const chunk = readAt(fd, Buffer.allocUnsafe(length), offset + at);
    if (chunk.length < length) throw new Failure(name(), t`ends sooner than it did`, t`try again`);
    yield chunk;
  }
}

// A class, because a patch can hold a hundred thousand of these, and a generator for each would weigh more than they.
class Range implements Version {
  constructor(
    private readonly folder: Folder,
    private readonly path: BytePath,
    readonly mode: number,
    readonly size: number,
    private readonly offset: number,
  ) {}

  *chunks(): Generator<Buffer> {
    if (this.size === 0) return;
    const { fd } = this.folder.openFile(this.path);
    try {
      yield* readChunks(fd, this.size, this.offset, () => this.folder.nameOf(this.path));
    } finally {
      closeFd(fd);
    }
  }

  cloneTo(folder: Folder, path: BytePath): boolean {
    const clone = withFd(this.folder.openFile(this.path).fd, (fd) => folder.cloneFile(fd, path));
    if (clone === undefined) return false;
    if (withFd(clone, statOpen).size === this.size && this.offset === 0) return true;
    folder.unlink(path);
    return false;
  }
}

/** `size` bytes of a regular file, from `offset` on. The file is open only while they are read. */
export const rangeVersion = (folder: Folder, path: BytePath, mode: number, size: number, offset: number): Version =>
  new Range(folder, path, mode, size, offset);

/** The file or link that a walk found at `path`. */
export const liveVersion = (folder: Folder, path: BytePath, stat: { mode: number; size: number }): Version =>
  isLink(stat)
    ? bytesVersion(stat.mode, Buffer.from(folder.readLink(path), "latin1"))
    : rangeVersion(folder, path, stat.mode, stat.size, 0);

export function wholeBytes(version: Version): Buffer {
  const chunks = [...version.chunks()];
  return chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
}

export function sameBytes(a: Version, b: Version): boolean {
  if (a === b || a.size !== b.size) return a === b;
  const others = b.chunks()[Symbol.iterator]();
  try {
    for (const chunk of a.chunks()) if (!chunk.equals(others.next().value)) return false;
    return true;
  } finally {
    others.return?.();
  }
}

/** Whether git would see no difference. */
export const sameVersion = (a: Version | undefined, b: Version | undefined): boolean =>
  a === b || (a !== undefined && b !== undefined && gitMode(a) === gitMode(b) && sameBytes(a, b));
