// Reads git's objects, as gitformat-pack(5) describes them. Starting git would take longer than a whole patch.
import { type Folder, hasCode, readAt, withFd } from "@paddock/sys";
import { ID_LENGTH, offsetsIn, type Place } from "./pack-index.ts";

const KIND = { blob: 3, deltaByOffset: 6, deltaById: 7 };
/** Git makes no chain of deltas longer than 4095. */
const LONGEST_CHAIN = 10_000;
const LONGEST_HEADER = 32;

/** A stream's length is not recorded, but it is seldom longer than what it holds. */
function inflateAt(fd: number, at: number, size: number): Buffer {
  const { inflateSync }: typeof import("node:zlib") = require("node:zlib");
  for (let length = Math.ceil(size / 2) + 256; ; length *= 2) {
    const stream = readAt(fd, Buffer.allocUnsafe(length), at);
    try {
      return inflateSync(stream, { chunkSize: size + 64, maxOutputLength: size + 1 });
    } catch (error) {
      if (!hasCode(error, "Z_BUF_ERROR") || stream.length < length) throw error;
    }
  }
}

function applyDelta(base: Buffer, delta: Buffer): Buffer {
  let at = 0;
  const readSize = () => {
    for (let size = 0, scale = 1; ; scale *= 128) {
      size += (delta.readUInt8(at) & 127) * scale;
      if (delta.readUInt8(at++) < 128) return size;
    }
  };
  // Each bit of `present` says whether a byte of the number follows.
  const readSparse = (present: number) => {
    let number = 0;
    for (let scale = 1; present > 0; present >>= 1, scale *= 256)
      if (present & 1) number += delta.readUInt8(at++) * scale;
    return number;
  };
  if (readSize() !== base.length) throw new RangeError();
  const result = Buffer.allocUnsafe(readSize());
  let filled = 0;
  while (at < delta.length) {
    const command = delta.readUInt8(at++);
    const isCopy = command >= 128;
    const start = isCopy ? readSparse(command & 15) : at;
    const length = isCopy ? readSparse((command >> 4) & 7) || 0x10000 : command;
    if ((isCopy ? base : delta).copy(result, filled, start, start + length) !== length) throw new RangeError();
    filled += length;
    if (!isCopy) at += length;
  }
  if (filled !== result.length) throw new RangeError();
  return result;
}

function readPacked(objects: Folder, { file, offset }: Place, fd: number): Buffer {
  const deltas: Buffer[] = [];
  while (deltas.length < LONGEST_CHAIN && offset > 0) {
    const header = readAt(fd, Buffer.allocUnsafe(LONGEST_HEADER), offset);
    const kind = (header.readUInt8(0) >> 4) & 7;
    let [size, at] = [header.readUInt8(0) & 15, 1];
    for (let scale = 16; header.readUInt8(at - 1) & 128; scale *= 128) size += (header.readUInt8(at++) & 127) * scale;
    if (kind === KIND.blob) return deltas.reduceRight(applyDelta, inflateAt(fd, offset + at, size));
    let base = 0;
    if (kind === KIND.deltaByOffset) {
      let back = header.readUInt8(at) & 127;
      while (header.readUInt8(at++) & 128) back = (back + 1) * 128 + (header.readUInt8(at) & 127);
      base = offset - back;
    } else if (kind === KIND.deltaById) {
      const id = header.toString("hex", at, at + ID_LENGTH);
      base = offsetsIn(objects, file, [id]).get(id) ?? 0;
      at += ID_LENGTH;
    }
    deltas.push(inflateAt(fd, offset + at, size));
    offset = base;
  }
  throw new RangeError();
}

function readLoose(fd: number, size: number): Buffer {
  const object = inflateAt(fd, 0, size + LONGEST_HEADER);
  return object.subarray(object.indexOf(0) + 1);
}

/** The `size` bytes of the blob at a place that `findObjects` gave. Undefined where it is damaged. */
export function readBlob(objects: Folder, place: Place, size: number): Buffer | undefined {
  try {
    const bytes = withFd(objects.openFile(place.file).fd, (fd) =>
      place.offset > 0 ? readPacked(objects, place, fd) : readLoose(fd, size),
    );
    if (bytes.length === size) return bytes;
  } catch (error) {
    if (!(error instanceof RangeError) && !hasCode(error, "Z_BUF_ERROR", "Z_DATA_ERROR", "Z_NEED_DICT")) throw error;
  }
  return undefined;
}
