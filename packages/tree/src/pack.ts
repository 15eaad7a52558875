import { ftruncateSync } from "node:fs";
import { type BytePath, closeFd, type Folder, makeFolders, parentPath, writeAll } from "@paddock/sys";
import { CHUNK, readChunks, type Version } from "./version.ts";

/** Where a version's bytes are kept: in which file of a folder of packs, and from which offset. */
export interface Packed {
  mode: number;
  size: number;
  pack: BytePath;
  offset: number;
}

// A class, because a patch can hold a hundred thousand of these.
class PackedVersion implements Version {
  constructor(
    private readonly packs: Folder,
    private readonly pack: BytePath,
    readonly mode: number,
    readonly size: number,
    private readonly offset: number,
  ) {}

  *chunks(): Generator<Buffer> {
    const { packs, pack, size, offset } = this;
    for (let at = 0; at < size; at += CHUNK) {
      yield* readChunks(packs.heldFile(pack), Math.min(CHUNK, size - at), offset + at, () => packs.nameOf(pack));
    }
  }
}

export const packedVersion = (packs: Folder, { pack, mode, size, offset }: Packed): Version =>
  new PackedVersion(packs, pack, mode, size, offset);

export const ZEROS = Buffer.alloc(CHUNK);

/** A new pack: the contents of many files end to end, with nothing between them. */
export class PackWriter {
  private readonly fd: number;
  private readonly pending = Buffer.allocUnsafeSlow(CHUNK / 4);
  private pendingLength = 0;
  private written = 0;

  constructor(
    packs: Folder,
    readonly name: BytePath,
  ) {
    makeFolders(packs, parentPath(name));
    this.fd = packs.createFile(name, 0o600);
  }

  get length(): number {
    return this.written + this.pendingLength;
  }

  append(bytes: Buffer): void {
    if (bytes.length > this.pending.length - this.pendingLength) this.flush();
    if (bytes.length <= this.pending.length) {
      this.pendingLength += bytes.copy(this.pending, this.pendingLength);
      return;
    }
    if (!bytes.equals(ZEROS.subarray(0, bytes.length))) writeAll(this.fd, bytes, this.written);
    this.written += bytes.length;
  }

  /** Adds zeros that take no space. */
  skip(length: number): void {
    this.flush();
    this.written += length;
  }

  add(version: Version): Packed {
    const offset = this.length;
    for (const chunk of version.chunks()) this.append(chunk);
    return { mode: version.mode, size: version.size, pack: this.name, offset };
  }

  close(): void {
    try {
      this.flush();
      ftruncateSync(this.fd, this.written);
    } finally {
      closeFd(this.fd);
    }
  }

  private flush(): void {
    writeAll(this.fd, this.pending.subarray(0, this.pendingLength), this.written);
    this.written += this.pendingLength;
    this.pendingLength = 0;
  }
}
