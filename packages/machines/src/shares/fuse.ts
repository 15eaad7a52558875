// The messages of Linux's FUSE protocol 7.31, as <linux/fuse.h> lays them out.
import { type BytePath, type Stat, typeOf } from "@paddock/sys";
import type { Ids } from "../guest-user.ts";

export const OP = {
  ...{ lookup: 1, forget: 2, getattr: 3, setattr: 4, readlink: 5, symlink: 6, mknod: 8, mkdir: 9, unlink: 10 },
  ...{ rmdir: 11, rename: 12, link: 13, open: 14, read: 15, write: 16, statfs: 17, release: 18, fsync: 20 },
  ...{ init: 26, opendir: 27, releasedir: 29, access: 34, create: 35, interrupt: 36, batchForget: 42, readdirplus: 44 },
};

/** The guest's numbers, which are not those of macOS. */
export const GUEST = { O_ACCMODE: 3, O_EXCL: 0o200, O_TRUNC: 0o1000, O_APPEND: 0o2000 };
const ERRORS: Record<string, number> = {
  ...{ EPERM: 1, ENOENT: 2, EIO: 5, ENXIO: 6, EBADF: 9, EACCES: 13, EBUSY: 16, EEXIST: 17, EXDEV: 18, ENOTDIR: 20 },
  ...{ EISDIR: 21, EINVAL: 22, ENFILE: 23, EMFILE: 24, ETXTBSY: 26, EFBIG: 27, ENOSPC: 28, EROFS: 30, EMLINK: 31 },
  ...{ ENAMETOOLONG: 36, ENOSYS: 38, ENOTEMPTY: 39, ELOOP: 40, EILSEQ: 84, ENOTSUP: 95, ESTALE: 116, EDQUOT: 122 },
};

/** The most that one request reads or writes. */
export const MOST_DATA = 256 * 1024;
const CACHE_SECONDS = 1;
const REQUEST_HEADER = 40;
export const NOTHING = Buffer.alloc(0);

export interface Request {
  opcode: number;
  unique: bigint;
  id: bigint;
  body: Buffer;
}

export const parseRequest = (bytes: Buffer): Request => ({
  opcode: bytes.readUInt32LE(4),
  unique: bytes.readBigUInt64LE(8),
  id: bytes.readBigUInt64LE(16),
  body: bytes.subarray(REQUEST_HEADER),
});

/** The strings that end a request. */
export const stringsAt = (body: Buffer, at: number): BytePath[] => body.toString("latin1", at).split("\0");

export const numberAt = (body: Buffer, at: number): number => Number(body.readBigInt64LE(at));

/** 32-bit fields, and 64-bit ones where they are bigints. */
export function pack(...fields: (number | bigint)[]): Buffer {
  const bytes = Buffer.allocUnsafe(fields.length * 8);
  let at = 0;
  for (const field of fields) {
    at =
      typeof field === "bigint"
        ? bytes.writeBigUInt64LE(BigInt.asUintN(64, field), at)
        : bytes.writeUInt32LE(field >>> 0, at);
  }
  return bytes.subarray(0, at);
}

export const reply = (unique: bigint, body: Buffer, status = 0): Buffer[] => [
  pack(16 + body.length, status, unique),
  body,
];

export const errorReply = (unique: bigint, code = "EIO"): Buffer[] => reply(unique, NOTHING, -(ERRORS[code] ?? 5));

/** Makes the guest ask for a file's attributes again. */
export const attributesNotice = (id: bigint): Buffer[] => reply(0n, pack(id, -1n, 0n), 2);

export function initReply(request: Buffer): Buffer {
  const [ASYNC_READ, ATOMIC_O_TRUNC, BIG_WRITES, AUTO_INVAL_DATA, DO_READDIRPLUS] = [0, 3, 5, 12, 13];
  const [PARALLEL_DIROPS, HANDLE_KILLPRIV, MAX_PAGES] = [18, 19, 22];
  const wanted = [
    ASYNC_READ,
    ATOMIC_O_TRUNC,
    BIG_WRITES,
    AUTO_INVAL_DATA,
    DO_READDIRPLUS,
    PARALLEL_DIROPS,
    HANDLE_KILLPRIV,
    MAX_PAGES,
  ];
  const flags = wanted.reduce((all, bit) => all | (1 << bit), 0) & request.readUInt32LE(12);
  return pack(7, 31, request.readUInt32LE(8), flags, 0, MOST_DATA, 1, MOST_DATA / 4096, 0n, 0n, 0n, 0n);
}

function attributes(id: bigint, stat: Stat, { uid, gid }: Ids): (number | bigint)[] {
  const seconds = (micro: number): bigint => BigInt(Math.floor(micro / 1e6));
  const nanos = (micro: number, rest: number): number => (micro - Math.floor(micro / 1e6) * 1e6) * 1000 + rest;
  const [modified, modifiedNanos] = [seconds(stat.mtime), nanos(stat.mtime, stat.mtimeRest)];
  const times = [
    modified,
    modified,
    seconds(stat.ctime),
    modifiedNanos,
    modifiedNanos,
    nanos(stat.ctime, stat.ctimeRest),
  ];
  return [id, BigInt(stat.size), BigInt(stat.blocks), ...times, stat.mode, stat.links, uid, gid, 0, 64 * 1024, 0];
}

export const attributesReply = (id: bigint, stat: Stat, owner: Ids): Buffer =>
  pack(BigInt(CACHE_SECONDS), 0n, ...attributes(id, stat, owner));

export const ENTRY_SIZE = 128;

export const entryReply = (id: bigint, generation: number, stat: Stat, owner: Ids): Buffer =>
  pack(id, BigInt(generation), BigInt(CACHE_SECONDS), BigInt(CACHE_SECONDS), 0n, ...attributes(id, stat, owner));

export const listedSize = (name: BytePath): number => ENTRY_SIZE + 24 + ((name.length + 7) & ~7);

/** One name of a listing. `next` is where the listing goes on after it. */
export function listed(entry: Buffer, id: bigint, name: BytePath, mode: number, next: number): Buffer {
  const fields = pack(id, BigInt(next), name.length, typeOf({ mode }) >> 12);
  return Buffer.concat([entry, fields, Buffer.from(name, "latin1")], listedSize(name));
}
