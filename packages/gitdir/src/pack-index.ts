import { type BytePath, type Folder, readAt, withFd } from "@paddock/sys";

/** Where an object lies in a folder of objects: in a pack, or at offset 0 of a file of its own. */
export interface Place {
  file: BytePath;
  offset: number;
}

export const ID_LENGTH = 20;
const VERSION_2 = "ff744f6300000002";
const IDS_AT = 8 + 256 * 4;
const READ_WHOLE = 2 ** 22;
const IS_FAR = 2 ** 31;

const bytesAt = (fd: number, at: number, length: number): Buffer => readAt(fd, Buffer.allocUnsafe(length), at);

/** The number of an id among sorted ones, or -1. */
function search(ids: Buffer, id: string): number {
  const start = Number.parseInt(id.slice(0, 8), 16);
  let low = 0;
  for (let high = ids.length / ID_LENGTH; low < high; ) {
    const middle = (low + high) >>> 1;
    if (ids.readUInt32BE(middle * ID_LENGTH) < start) low = middle + 1;
    else high = middle;
  }
  for (let at = low * ID_LENGTH; at < ids.length && ids.readUInt32BE(at) === start; at += ID_LENGTH)
    if (ids.toString("hex", at, at + ID_LENGTH) === id) return at / ID_LENGTH;
  return -1;
}

/** Both files end with the pack's checksum, unless one is cut short or belongs to another. */
function belongsTo(objects: Folder, pack: BytePath, index: number, size: number): boolean {
  const { fd, stat } = objects.openFile(pack);
  const sum = withFd(fd, () => bytesAt(fd, Math.max(stat.size - ID_LENGTH, 0), ID_LENGTH));
  return sum.equals(bytesAt(index, size - 2 * ID_LENGTH, ID_LENGTH));
}

/**
 * The offsets of those SHA-1 ids that a pack holds, by its index, which gitformat-pack(5) describes. The ids are
 * sorted, so a 256th of a large index is in memory at a time. An index that is not sound finds nothing.
 */
export function offsetsIn(objects: Folder, pack: BytePath, sortedIds: readonly string[]): Map<string, number> {
  const found = new Map<string, number>();
  const { fd, stat } = objects.openFile(pack.replace(/pack$/, "idx"));
  return withFd(fd, () => {
    const whole = stat.size <= READ_WHOLE && sortedIds.length > 8 ? bytesAt(fd, 0, stat.size) : undefined;
    const read = (at: number, length: number) => whole?.subarray(at, at + length) ?? bytesAt(fd, at, length);
    const head = read(0, IDS_AT);
    if (head.length < IDS_AT || head.toString("hex", 0, 8) !== VERSION_2) return found;
    const upTo = (byte: number) => (byte < 0 ? 0 : head.readUInt32BE(8 + byte * 4));
    const count = upTo(255);
    const [nearAt, farAt] = [IDS_AT + count * (ID_LENGTH + 4), IDS_AT + count * (ID_LENGTH + 8)];
    if (farAt + 2 * ID_LENGTH > stat.size || !belongsTo(objects, pack, fd, stat.size)) return found;
    let part: { byte: number; ids: Buffer; offsets: Buffer } | undefined;
    for (const id of sortedIds) {
      const byte = Number.parseInt(id.slice(0, 2), 16);
      if (part?.byte !== byte) {
        const [first, length] = [upTo(byte - 1), upTo(byte) - upTo(byte - 1)];
        if (length < 0 || first + length > count) return found;
        const ids = read(IDS_AT + first * ID_LENGTH, length * ID_LENGTH);
        part = { byte, ids, offsets: read(nearAt + first * 4, length * 4) };
      }
      const number = search(part.ids, id);
      if (number < 0) continue;
      const near = part.offsets.readUInt32BE(number * 4);
      const far = near < IS_FAR ? undefined : read(farAt + (near - IS_FAR) * 8, 8);
      if (!far || far.length === 8) found.set(id, far ? Number(far.readBigUInt64BE()) : near);
    }
    return found;
  });
}

/** Finds objects by their SHA-1 ids, in those files of a folder of objects that `mayUse` allows. */
export function findObjects(objects: Folder, ids: Iterable<string>, mayUse: (file: BytePath) => boolean) {
  const places = new Map<string, Place>();
  const sizeOf = (file: BytePath) => (mayUse(file) && objects.stat(file)?.size) || 0;
  const packs = (objects.stat("pack") ? objects.list("pack") : [])
    .filter((name) => name.endsWith(".pack"))
    .map((name) => ({ file: `pack/${name}`, size: sizeOf(`pack/${name.replace(/pack$/, "idx")}`) }))
    .filter(({ file, size }) => size > 0 && mayUse(file))
    .sort((a, b) => b.size - a.size);
  let left = [...ids].sort();
  for (const { file } of packs) {
    if (left.length === 0) break;
    offsetsIn(objects, file, left).forEach((offset, id) => void places.set(id, { file, offset }));
    left = left.filter((id) => !places.has(id));
  }
  for (const id of left) {
    const file = `${id.slice(0, 2)}/${id.slice(2)}`;
    // A power cut can leave an empty one.
    if (sizeOf(file) > 0) places.set(id, { file, offset: 0 });
  }
  return places;
}
