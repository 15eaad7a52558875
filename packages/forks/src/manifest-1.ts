import type { BytePath, Folder } from "@paddock/sys";
import { damaged, inWalkOrder, readState } from "@paddock/tree";
import { IN_BASE } from "./layout.ts";
import type { BaseEntry } from "./manifest.ts";

type Row = [BytePath, number, number, number, number, number, number, BytePath, number];

const isRow = (row: unknown): row is Row =>
  Array.isArray(row) &&
  row.length === 9 &&
  row.every((cell, at) => typeof cell === (at === 0 || at === 7 ? "string" : "number"));

/** A manifest of format 1, which is JSON. Undefined where the base has none. */
export function readFirstManifest(base: Folder) {
  const state = readState<{ generation: number; rows: Row[] }>(base, IN_BASE.firstManifest, 1);
  if (!state) return undefined;
  const { generation, rows } = state;
  const follows = (row: Row, at: number) =>
    at === 0 ? row[0] === "" : inWalkOrder((rows[at - 1] as Row)[0], row[0]) < 0;
  if (
    !Number.isInteger(generation) ||
    !Array.isArray(rows) ||
    rows.length === 0 ||
    !rows.every(isRow) ||
    !rows.every(follows)
  ) {
    throw damaged(base, IN_BASE.firstManifest);
  }
  return {
    generation,
    size: rows.length,
    forEach(add: (path: BytePath, entry: BaseEntry) => void): void {
      for (const [path, mode, size, ctime, inode, sourceCtime, sourceInode, pack, offset] of rows) {
        add(path, { mode, size, ctime, inode, sourceCtime, sourceInode, pack, offset });
      }
    },
  };
}
