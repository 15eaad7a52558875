/** A part of a patch: bytes, or a string with one character for each byte. */
export type Piece = Buffer | string;

export const BATCH = 2 ** 16;

/** Gathers small pieces into buffers that are worth a write. */
export function* inBatches(pieces: Iterable<Piece>): Generator<Buffer> {
  let batch = Buffer.allocUnsafe(BATCH);
  let length = 0;
  for (const piece of pieces) {
    if (length > 0 && length + piece.length > BATCH) {
      yield batch.subarray(0, length);
      batch = Buffer.allocUnsafe(BATCH);
      length = 0;
    }
    if (piece.length > BATCH) yield typeof piece === "string" ? Buffer.from(piece, "latin1") : piece;
    else length += typeof piece === "string" ? batch.write(piece, length, "latin1") : piece.copy(batch, length);
  }
  if (length > 0) yield batch.subarray(0, length);
}
