import { constants, fchmodSync, fsync, ftruncateSync } from "node:fs";
import { promisify } from "node:util";
import * as sys from "@paddock/sys";
import { type BytePath, checked, isFolder, isMac, type Modified, toNative } from "@paddock/sys";
import { GUEST, NOTHING, numberAt, OP, pack, stringsAt } from "./fuse.ts";
import { checkedStep, refusal, statAt } from "./no-links.ts";
import { openRegular } from "./open-files.ts";
import { attributes, entry, type Operation, onFile, type Serving, statOf } from "./serving.ts";
import type { Node } from "./tree.ts";

const { O_CREAT, O_EXCL, O_WRONLY, S_IFREG, S_IFIFO, S_IFSOCK } = constants;
const SET = { mode: 1, size: 8, mtime: 32, handle: 64, mtimeNow: 256 };
const WRITE_CACHE = 1;

const mknodat = sys.native("long syscall(long, long, const char *, long, long)");
const SYS_MKNODAT = process.arch === "x64" ? 259 : 33;

/** A guest makes no program that runs as the host's user for others. */
const harmless = (mode: number): number => mode & 0o1777;
const nameAt = (body: Buffer, at: number): BytePath => checkedStep(stringsAt(body, at)[0] ?? "");

function make(serving: Serving, id: bigint, name: BytePath, call: (folder: number, name: string | Buffer) => number) {
  const parent = serving.tree.node(id);
  return serving.tree.changing(parent, name, (folder) => {
    checked(call(folder, toNative(name)), "make");
    return entry(serving, parent, name, statAt(folder, name));
  });
}

const mkdir: Operation = (serving, { id, body }) =>
  make(serving, id, nameAt(body, 8), (folder, name) => sys.mkdirat(folder, name, harmless(body.readUInt32LE(0))));

const symlink: Operation = (serving, { id, body }) =>
  make(serving, id, nameAt(body, 0), (folder, name) =>
    sys.symlinkat(toNative(stringsAt(body, 0)[1] ?? ""), folder, name),
  );

const mknod: Operation = (serving, { id, body }) => {
  const mode = body.readUInt32LE(0);
  const type = sys.typeOf({ mode });
  if (isMac || ![S_IFREG, S_IFIFO, S_IFSOCK].includes(type)) throw refusal("EPERM");
  return make(serving, id, nameAt(body, 16), (folder, name) =>
    mknodat(SYS_MKNODAT, folder, name, type | harmless(mode), 0),
  );
};

const link: Operation = (serving, { id, body }) =>
  serving.tree.at(serving.tree.node(body.readBigUInt64LE(0)), (from, fromName) =>
    make(serving, id, nameAt(body, 8), (folder, name) => sys.linkat(from, toNative(fromName), folder, name, 0)),
  );

const create: Operation = (serving, { id, body }) => {
  const { tree, files } = serving;
  const [parent, name, flags] = [tree.node(id), nameAt(body, 16), body.readUInt32LE(0)];
  const how = (flags & GUEST.O_ACCMODE) | O_CREAT | O_EXCL;
  const made = sys.unless(flags & GUEST.O_EXCL ? [] : ["EEXIST"], () =>
    tree.changing(parent, name, (folder) => openRegular(folder, name, how, harmless(body.readUInt32LE(4)))),
  );
  // The host has just put something there. The guest looks again, and opens that.
  if (!made) throw refusal("ESTALE");
  const handle = files.newHandle();
  files.add(handle, tree.idOf(made.stat), made.fd);
  return Buffer.concat([entry(serving, parent, name, made.stat), pack(handle, 0n)]);
};

const write: Operation = ({ tree, files }, { id, body }) => {
  const flags = body.readUInt32LE(32);
  const fd = files.fd(body.readBigUInt64LE(0), id, flags & GUEST.O_ACCMODE || O_WRONLY);
  // The guest may not have seen what the host has added.
  const isAppended = flags & GUEST.O_APPEND && !(body.readUInt32LE(20) & WRITE_CACHE);
  const data = body.subarray(40, 40 + body.readUInt32LE(16));
  tree.changingFile(id, () => sys.writeAll(fd, data, isAppended ? sys.statOpen(fd).size : numberAt(body, 8)));
  return pack(data.length, 0);
};

const remove =
  (flags: number): Operation =>
  ({ tree }, { id, body }) => {
    const name = nameAt(body, 0);
    return tree.changing(tree.node(id), name, (folder) => {
      const stat = statAt(folder, name);
      checked(sys.unlinkat(folder, toNative(name), flags), "unlink");
      tree.removed(stat);
      return NOTHING;
    });
  };

const rename: Operation = ({ tree }, { id, body }) => {
  const [name = "", newName = ""] = stringsAt(body, 8);
  const newParent = tree.node(body.readBigUInt64LE(0));
  return tree.changing(tree.node(id), checkedStep(name), (from) =>
    tree.changing(newParent, checkedStep(newName), (to) => {
      const [moved, replaced] = [statAt(from, name), sys.unless(["ENOENT"], () => statAt(to, newName))];
      checked(sys.renameat(from, toNative(name), to, toNative(newName)), "rename");
      if (replaced && replaced.inode !== moved.inode) tree.removed(replaced);
      tree.place(newParent, newName, moved);
      return NOTHING;
    }),
  );
};

function setMode(serving: Serving, node: Node, mode: number): void {
  const byName = (folder: number, name: BytePath, stat: sys.Stat): void => {
    const allowed = isFolder(stat) ? mode & 0o3777 : harmless(mode);
    checked(sys.fchmodat(folder, toNative(name), allowed, sys.AT_SYMLINK_NOFOLLOW), "chmod");
  };
  const change = () => onFile(serving, node, byName, (fd) => fchmodSync(fd, harmless(mode)));
  if (isFolder(statOf(serving, node))) change();
  else serving.tree.changingFile(node.id, change);
}

function setTime(serving: Serving, node: Node, time: Modified): void {
  const byName = (folder: number, name: BytePath): void =>
    void checked(sys.utimensat(folder, toNative(name), sys.toTimespecs(time), sys.AT_SYMLINK_NOFOLLOW), "utime");
  onFile(serving, node, byName, (fd) => sys.setOpenTime(fd, time));
}

/** A change of owner or of the time of last reading succeeds, and does nothing. */
const setattr: Operation = (serving, { id, body }) => {
  const { tree, files } = serving;
  const [node, valid] = [tree.node(id), body.readUInt32LE(0)];
  if (valid & SET.size) {
    const handle = valid & SET.handle ? body.readBigUInt64LE(8) : files.newHandle();
    try {
      tree.changingFile(id, () => ftruncateSync(files.fd(handle, id, O_WRONLY), numberAt(body, 16)));
    } finally {
      if (!(valid & SET.handle)) files.release(handle);
    }
  }
  if (valid & SET.mode) setMode(serving, node, body.readUInt32LE(68));
  if (valid & SET.mtime) {
    const nanos = body.readUInt32LE(60);
    const given = { mtime: numberAt(body, 40) * 1e6 + Math.floor(nanos / 1000), mtimeRest: nanos % 1000 };
    if (valid & SET.mtimeNow) touch(serving, node);
    else setTime(serving, node, given);
  }
  return attributes(serving, node);
};

/** The file system's own clock is coarse, and no other gives times that are in order with those of its writes. */
function touch(serving: Serving, node: Node): void {
  const byName = (folder: number, name: BytePath): void =>
    void checked(sys.utimensat(folder, toNative(name), null, sys.AT_SYMLINK_NOFOLLOW), "utime");
  onFile(serving, node, byName, (fd) => sys.setOpenTime(fd, { mtime: Date.now() * 1000 }));
}

const flush: Operation = async ({ files }, { id, body }) => {
  await promisify(fsync)(files.fd(body.readBigUInt64LE(0), id, O_WRONLY));
  return NOTHING;
};

export const CHANGING: Record<number, Operation> = {
  [OP.mkdir]: mkdir,
  [OP.symlink]: symlink,
  [OP.mknod]: mknod,
  [OP.link]: link,
  [OP.create]: create,
  [OP.write]: write,
  [OP.unlink]: remove(0),
  [OP.rmdir]: remove(sys.AT_REMOVEDIR),
  [OP.rename]: rename,
  [OP.setattr]: setattr,
  [OP.fsync]: flush,
};
