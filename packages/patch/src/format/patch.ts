import { type BytePath, childPath, isLink } from "@paddock/sys";
import { type Change, gitMode, type Version } from "@paddock/tree";
import { blobId, type ObjectFormat } from "../blob-id.ts";
import { findEdits } from "../lines/edits.ts";
import { readTexts, type Text } from "../lines/text.ts";
import { type Paired, pairRenames } from "../renames.ts";
import { binaryPatch } from "./binary.ts";
import { hunks } from "./hunks.ts";
import { type Piece, wholeOrBroken } from "./pieces.ts";
import { quotePath } from "./quote.ts";

export interface PatchOptions {
  /** Lines around each edit. Three by default. */
  context?: number;
  /** The folder that is put before every path. */
  prefix?: BytePath;
  /** That of the repository that takes the patch, which checks binary files by it. */
  objectFormat?: ObjectFormat;
  /** Nothing is encoded, and a binary change is only named. Such a patch may not apply. */
  forReader?: boolean;
}

/** Enough for `git apply --3way` to find a blob in a large repository. */
const SHORT_ID = 10;

export const octalMode = (version: Version): string => gitMode(version).toString(8);

export const changesType = ({ before, after }: Change): boolean =>
  before !== undefined && after !== undefined && isLink(before) !== isLink(after);

function modeLines({ before, after }: Change): string {
  if (!before || !after) return `${after ? "new" : "deleted"} file mode ${octalMode((after ?? before) as Version)}\n`;
  return gitMode(before) === gitMode(after) ? "" : `old mode ${octalMode(before)}\nnew mode ${octalMode(after)}\n`;
}

function* filePatch(change: Paired, options: PatchOptions): Generator<Piece> {
  const { context = 3, prefix = "", objectFormat, forReader } = options;
  const { before, after, renamed } = change;
  const [oldPath, path] = [childPath(prefix, renamed?.from ?? change.path), childPath(prefix, change.path)];
  const [oldName, name] = [quotePath(`a/${oldPath}`), quotePath(`b/${path}`)];
  yield `diff --git ${oldName} ${name}\n${modeLines(change)}`;
  if (renamed) {
    yield `similarity index ${renamed.similarity}%\nrename from ${quotePath(oldPath)}\nrename to ${quotePath(path)}\n`;
    if (renamed.similarity === 100) return;
  }

  const texts = readTexts(before, after);
  const idOf = (version: Version | undefined, text: Text | undefined) =>
    blobId(version && text ? { size: version.size, chunks: () => [text.bytes] } : version, objectFormat);
  const ids = [idOf(before, texts?.[0]), idOf(after, texts?.[1])];
  if (ids[0] === ids[1]) return;
  const keptMode = after && modeLines(change) === "" ? ` ${octalMode(after)}` : "";
  yield `index ${ids.map((id) => (texts || forReader ? id.slice(0, SHORT_ID) : id)).join("..")}${keptMode}\n`;

  const labels = [before ? oldName : "/dev/null", after ? name : "/dev/null"];
  if (!texts) return yield* forReader ? [`Binary files ${labels.join(" and ")} differ\n`] : binaryPatch(before, after);
  const edits = findEdits(...texts);
  // The tab tells patch(1) where a name with a space ends.
  const [oldLabel, label] = labels.map((label) => (label.includes(" ") ? `${label}\t` : label));
  if (edits.length > 0) yield `--- ${oldLabel}\n+++ ${label}\n`;
  yield* hunks(...texts, edits, context);
}

export function* patchPieces(changes: readonly Change[], options: PatchOptions): Generator<Piece> {
  for (const change of pairRenames(changes)) {
    if (changesType(change)) {
      yield* filePatch({ ...change, after: undefined }, options);
      yield* filePatch({ ...change, before: undefined }, options);
    } else {
      yield* filePatch(change, options);
    }
  }
}

/** The changes as a patch for `git apply`. Files are read one at a time, as the chunks are asked for. */
export const patchChunks = (changes: readonly Change[], options: PatchOptions = {}): Iterable<Buffer> =>
  wholeOrBroken(patchPieces(changes, options));
