import { type BytePath, hasCode, isFile, isFolder, isLink } from "@paddock/sys";
import { inWalkOrder } from "@paddock/tree";
import type { Entry } from "./manifest.ts";
import { isCount, isPath, isText } from "./state.ts";

type Row = [BytePath, number, number, number, string, number, number];

export type Page = [BytePath, Entry][];

const MOST_PAGE_BYTES = 2 ** 28;

const zlib = (): typeof import("node:zlib") => require("node:zlib");

export function encodePage(page: Page): Buffer {
  const lines = page.map(([path, { mode, size, mtime, digest, born, space }]) =>
    JSON.stringify([path, mode, size, mtime, digest, born, space] satisfies Row),
  );
  return zlib().gzipSync(`[\n${lines.join(",\n")}\n]\n`, { level: 1 });
}

function parse(packed: Buffer): unknown {
  try {
    return JSON.parse(zlib().gunzipSync(packed, { maxOutputLength: MOST_PAGE_BYTES }).toString());
  } catch (error) {
    if (error instanceof SyntaxError || hasCode(error, "Z_DATA_ERROR", "Z_BUF_ERROR", "ERR_BUFFER_TOO_LARGE")) return;
    throw error;
  }
}

const isEntry = (entry: Entry): boolean =>
  isCount(entry.mode) &&
  (isFile(entry) || isFolder(entry) || isLink(entry)) &&
  isCount(entry.size) &&
  Number.isFinite(entry.mtime) &&
  isText(entry.digest) &&
  isCount(entry.born) &&
  isCount(entry.space);

/** Undefined unless it is a sound page that begins with the path `first`. */
export function decodePage(packed: Buffer, first: BytePath): Page | undefined {
  const rows = parse(packed);
  if (!Array.isArray(rows) || rows[0]?.[0] !== first) return undefined;
  const page: Page = [];
  let last: BytePath | undefined;
  for (const row of rows) {
    if (!Array.isArray(row)) return undefined;
    const [path, mode, size, mtime, digest, born, space] = row as Row;
    const entry = { mode, size, mtime, digest, born, space };
    if (!isPath(path) || !isEntry(entry) || (last !== undefined && inWalkOrder(last, path) >= 0)) return undefined;
    page.push([path, entry]);
    last = path;
  }
  return page;
}
