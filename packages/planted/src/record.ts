import { type BytePath, DENIED, type Folder, isFile, isLink, pathKey, unless } from "@paddock/sys";
import { bytesVersion, liveVersion, putVersion, rangeVersion, type Version, wholeBytes } from "@paddock/tree";
import type { Survey } from "./survey.ts";
import type { Watched } from "./watched-files.ts";

export const RECORD_FORMAT = 1;

/** A path that a sandbox may write. */
export interface Target {
  /** With no link in it. */
  path: string;
  isFolder: boolean;
  /** In a fork, the project's own files that git tracks are left for the patch. */
  isFork: boolean;
  /** Of a fork: the folder with its history, which no sandbox can write. */
  history?: string | undefined;
  /** Of a profile's home: its agent. */
  profileOf?: string;
}

/** A watched file as it was. Its bytes are in `contents`, in Base64, or else in a copy. */
export interface Row {
  path: BytePath;
  mode: number;
  size: number;
  ctime: number;
  inode: number;
  contents?: string;
}

/** All that is needed to tell later what a run planted, even after a crash. */
export interface RunRecord extends Target, Survey {
  time: number;
  unwatched: readonly string[];
  bases: BytePath[];
  rows: Row[];
  /** Whether it outlasts its run, for `settleLate`. */
  isKept?: boolean | undefined;
}

/** Past this many bytes, files get copies that outlast the record, so that large plugins are read only once. */
const INLINE_BYTES = 256 * 1024;

const copiesOf = ({ path }: Target): BytePath => `copies/${pathKey(path)}`;
const copyName = ({ inode, ctime, size }: Row): BytePath => `${inode}-${ctime}-${size}`;

/** Takes down the watched files of `root`. `state` holds the copies. */
export function rowsOf(state: Folder, target: Target, root: Folder, files: Map<BytePath, Watched>): Row[] {
  const copies = copiesOf(target);
  const unused = new Set(state.stat(copies) ? state.list(copies) : []);
  const kept = new Set(unused);
  let room = INLINE_BYTES;
  const rows = [...files].map(([path, { stat }]) => {
    const row: Row = { path, mode: stat.mode, size: stat.size, ctime: stat.ctime, inode: stat.inode };
    const name = copyName(row);
    unused.delete(name);
    if (kept.has(name) || !(isFile(stat) || isLink(stat))) return row;
    room -= stat.size + 1024;
    // What the user cannot read, git cannot read either.
    unless(DENIED, () => {
      const version = liveVersion(root, path, stat);
      if (room > 0 || isLink(stat)) row.contents = wholeBytes(version).toString("base64");
      else
        putVersion(state, `${copies}/${name}`, { mode: 0o100600, size: version.size, chunks: () => version.chunks() });
    });
    return row;
  });
  for (const name of unused) state.unlink(`${copies}/${name}`);
  return rows;
}

/** What a row's file held. Undefined where it could not be read. */
export function versionOf(state: Folder, target: Target, row: Row): Version | undefined {
  if (row.contents !== undefined) return bytesVersion(row.mode, Buffer.from(row.contents, "base64"));
  const copy = `${copiesOf(target)}/${copyName(row)}`;
  return state.stat(copy) && rangeVersion(state, copy, row.mode, row.size, 0);
}
