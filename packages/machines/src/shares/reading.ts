import { ftruncateSync, statfsSync } from "node:fs";
import { checked, DENIED, isFolder, MISSING, readAt, readlinkat, statOpen, toNative, unless } from "@paddock/sys";
import * as fuse from "./fuse.ts";
import { GUEST, NOTHING, numberAt, OP, pack } from "./fuse.ts";
import { checkedStep, refusal } from "./no-links.ts";
import { attributes, entry, type Operation, statOf, versionOf } from "./serving.ts";

const FOPEN_KEEP_CACHE = 2;
const W_OK = 2;
/** Within this time of a change, another may leave the same ctime. */
const SETTLED_MS = 2500;

const lookup: Operation = (serving, { id, body }) => {
  const { tree } = serving;
  const [parent, name] = [tree.node(id), checkedStep(fuse.stringsAt(body, 0)[0] ?? "")];
  const stat = tree.inside(parent, (folder) => tree.child(parent, folder, name));
  return entry(serving, parent, name, stat);
};

const open: Operation = ({ tree, files, isReadOnly, send }, { id, body }) => {
  const flags = body.readUInt32LE(0);
  if (isReadOnly && flags & (GUEST.O_ACCMODE | GUEST.O_TRUNC)) throw refusal("EROFS");
  const [node, handle] = [tree.node(id), files.newHandle()];
  const fd = files.fd(handle, id, flags);
  if (flags & GUEST.O_TRUNC && flags & GUEST.O_ACCMODE) tree.changingFile(id, () => ftruncateSync(fd));
  const stat = statOpen(fd);
  const version = versionOf(stat);
  // With a size from its cache, the guest would read only part of what the host has just written.
  if (version !== node.told) send(fuse.attributesNotice(id));
  const isCached = version === node.cached;
  node.cached = Date.now() - stat.ctime / 1000 > SETTLED_MS ? version : undefined;
  return pack(handle, isCached ? FOPEN_KEEP_CACHE : 0, 0);
};

const read: Operation = ({ files, isReadOnly }, { id, body }) => {
  const fd = files.fd(body.readBigUInt64LE(0), id, isReadOnly ? 0 : body.readUInt32LE(32));
  return readAt(fd, Buffer.allocUnsafe(Math.min(body.readUInt32LE(16), fuse.MOST_DATA)), numberAt(body, 8));
};

const readdirplus: Operation = (serving, { id, body }) => {
  const { tree, files } = serving;
  const [node, start] = [tree.node(id), numberAt(body, 8)];
  const names = files.listing(body.readBigUInt64LE(0), node, start === 0);
  if (start >= names.length) return NOTHING;
  let room = Math.min(body.readUInt32LE(16), fuse.MOST_DATA);
  return tree.inside(node, (folder) => {
    const parts: Buffer[] = [];
    for (let at = start, name = names[at]; name && fuse.listedSize(name) <= room; name = names[++at]) {
      const step = name;
      // The first two are the dots, of which the guest needs to be told nothing.
      const stat = at < 2 ? undefined : unless([...MISSING, ...DENIED], () => tree.child(node, folder, step));
      if (at < 2) parts.push(fuse.listed(Buffer.alloc(fuse.ENTRY_SIZE), id, name, 0o40000, at + 1));
      else if (stat)
        parts.push(fuse.listed(entry(serving, node, name, stat), tree.idOf(stat), name, stat.mode, at + 1));
      else continue;
      room -= fuse.listedSize(name);
    }
    return Buffer.concat(parts);
  });
};

const readlink: Operation = ({ tree }, { id }) =>
  tree.at(tree.node(id), (folder, name) => {
    const target = Buffer.allocUnsafe(4095);
    return target.subarray(0, checked(readlinkat(folder, toNative(name), target, target.length), "readlink"));
  });

const access: Operation = (serving, { id, body }) => {
  const wanted = body.readUInt32LE(0) & 7;
  if (serving.isReadOnly && wanted & W_OK) throw refusal("EROFS");
  const stat = statOf(serving, serving.tree.node(id));
  if (wanted & ~(stat.mode >> 6) && !(isFolder(stat) && stat.mode & 1 && wanted === 1)) throw refusal("EACCES");
  return NOTHING;
};

const statfs: Operation = ({ source }) => {
  const { blocks, bfree, bavail, files, ffree, bsize } = statfsSync(source, { bigint: true });
  return pack(blocks, bfree, bavail, files, ffree, Number(bsize), 255, Number(bsize), 0, 0n, 0n, 0n);
};

const release: Operation = ({ files }, { body }) => {
  files.release(body.readBigUInt64LE(0));
  return NOTHING;
};

const batchForget: Operation = ({ tree }, { body }) => {
  for (let at = 8; at + 16 <= body.length; at += 16) tree.forget(body.readBigUInt64LE(at), numberAt(body, at + 8));
  return undefined;
};

/** All that a read-only share answers. */
export const READING: Record<number, Operation> = {
  [OP.init]: (_, { body }) => fuse.initReply(body),
  [OP.lookup]: lookup,
  [OP.getattr]: (serving, { id }) => attributes(serving, serving.tree.node(id)),
  [OP.readlink]: readlink,
  [OP.access]: access,
  [OP.open]: open,
  [OP.read]: read,
  [OP.release]: release,
  [OP.opendir]: ({ files }) => pack(files.newHandle(), 0n),
  [OP.readdirplus]: readdirplus,
  [OP.releasedir]: release,
  [OP.statfs]: statfs,
  [OP.forget]: ({ tree }, { id, body }) => void tree.forget(id, numberAt(body, 0)),
  [OP.batchForget]: batchForget,
  [OP.interrupt]: () => undefined,
  [OP.fsync]: () => NOTHING,
};
