// Finding hard links and secrets takes a stat of every file, before every run. What an earlier scan saw lets several
// threads take them, and spares listing the folders that have not changed.
import { basename, dirname } from "node:path";
import { type BytePath, Folder, isFile, isFolder, lastName, parentPath, type Stat, toBytePath } from "@paddock/sys";
import { float64sIn, MARK, PathList, readParts, survey, uint32sIn, writeParts } from "@paddock/tree";
import { version } from "../../../package.json";
import { isSettled, markNames, markTest, type Scan, type ScanOptions, scanFolder } from "./scan.ts";

const FORMAT = 1;
const COLUMNS = 4;
/** With fewer entries than this to look at, a listing saves nothing. */
const FEW = 2000;

/** All that decides which files are notable. */
const purpose = (): string => [version, ...markNames()].join(" ");

/** The listing only saves time, so one that cannot be read or written is no reason to stop. */
function tryListing<T>(path: string, use: (folder: Folder, name: BytePath) => T): T | undefined {
  try {
    return Folder.with(dirname(path), (folder) => use(folder, toBytePath(basename(path))));
  } catch {
    return undefined;
  }
}

/** For each folder that is as it was: the names in it that still need a look. */
function recall(root: Folder, file: string): { size: number; namesIn: ScanOptions["namesIn"] } | undefined {
  const [head, ...parts] = tryListing(file, (at, name) => readParts<{ purpose: string }>(at, name, FORMAT)) ?? [];
  if (head?.purpose !== purpose()) return undefined;
  const [rows, bytes, starts] = parts as [Buffer, Buffer, Buffer];
  const [marks, paths] = [float64sIn(rows), new PathList(bytes, uint32sIn(starts))];
  const doubtful = new Set(survey(root, { paths, marks, columns: COLUMNS }));
  const folders = new Map<BytePath, { row: number; names: BytePath[] }>();
  for (let place = 0, row = 0; place < paths.length; place++, row += COLUMNS) {
    const entry = { mode: marks[row + MARK.mode] as number };
    if (isFile(entry) && !doubtful.has(place)) continue;
    const path = paths.at(place);
    if (path) folders.get(parentPath(path))?.names.push(lastName(path));
    if (isFolder(entry) && !doubtful.has(place)) folders.set(path, { row, names: [] });
  }
  const namesIn = (path: BytePath, { ctime, inode }: Stat) => {
    const was = folders.get(path);
    return was && marks[was.row + MARK.ctime] === ctime && marks[was.row + MARK.inode] === inode
      ? was.names
      : undefined;
  };
  return { size: paths.length, namesIn };
}

function scanAndRecord(root: Folder, file: string, isNotable: (path: BytePath, stat: Stat) => boolean): Scan {
  const [time, isMark] = [Date.now() * 1000, markTest()];
  const paths: BytePath[] = [];
  const marks: number[] = [];
  function onEntry(path: BytePath, stat: Stat): void {
    const isDull = !isFile(stat) || !(isNotable(path, stat) || isMark(lastName(path)));
    paths.push(path);
    marks.push(isDull && isSettled(stat, time) ? stat.ctime : 0, stat.inode, stat.mode, stat.size);
  }
  onEntry("", root.stat("") as Stat);
  const scan = scanFolder(root, { onEntry });
  if (paths.length < FEW) return scan;
  const list = PathList.of(paths);
  for (const path of scan.missed.flatMap((path) => [path, parentPath(path)])) {
    const place = list.placeOf(path);
    if (place >= 0) marks[place * COLUMNS + MARK.ctime] = 0;
  }
  const parts = [Float64Array.from(marks), list.bytes, list.starts];
  tryListing(file, (at, name) => writeParts(at, name, FORMAT, { purpose: purpose() }, parts));
  return scan;
}

/**
 * A scan in which `isNotable` is asked about each regular file, unless it has said no to that file as it still is.
 * A new hard link moves a file's ctime. `file` keeps the listing, where no sandbox can write.
 */
export function scanEachFile(root: Folder, file: string, isNotable: (path: BytePath, stat: Stat) => boolean): Scan {
  const known = recall(root, file);
  if (!known) return scanAndRecord(root, file, isNotable);
  let [files, notable] = [0, 0];
  function onEntry(path: BytePath, stat: Stat): void {
    if (!isFile(stat)) return;
    files++;
    if (isNotable(path, stat)) notable++;
  }
  const scan = scanFolder(root, { namesIn: known.namesIn, onEntry });
  // The next scan makes a new one.
  if (files - notable > known.size / 8) tryListing(file, (at, name) => at.unlink(name));
  return scan;
}
