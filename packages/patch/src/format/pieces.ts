/** A part of a patch: bytes, or a string with one character for each byte. */
export type Piece = Buffer | string;

export const BATCH = 2 ** 16;

// A patch that ends between two hunks is valid, and git would apply that much of it. This hunk lacks its lines.
const BROKEN_END = "\ndiff --git a/incomplete b/incomplete\n--- a/incomplete\n+++ b/incomplete\n@@ -1 +1 @@\n";

/** The pieces in batches. Where making them fails, what has gone out ends in a way that git refuses. */
export function* wholeOrBroken(pieces: Iterable<Piece>): Generator<Buffer> {
  let hasBegun = false;
  try {
    for (const batch of inBatches(pieces)) {
      hasBegun = true;
      yield batch;
    }
  } catch (error) {
    if (hasBegun) yield Buffer.from(BROKEN_END);
    throw error;
  }
}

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
