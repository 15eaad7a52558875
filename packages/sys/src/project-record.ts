import {
  constants,
  ftruncateSync,
  futimesSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { DENIED, MISSING, unless } from "./libc.ts";
import { waitForLock } from "./lock.ts";
import { pathKey } from "./path-key.ts";

/** Tells whose the caches and homes of one `pathKey` are. */
export interface ProjectRecord {
  format: 1;
  path: string;
  /** The top folder of the file system that the project is on. */
  disk: { path: string; inode: number; born: number };
}

const look = (path: string) => unless([...MISSING, ...DENIED], () => lstatSync(path));

/** The disk of a folder. Undefined where there is no such folder. */
function diskOf(path: string): ProjectRecord["disk"] | undefined {
  const stat = look(path);
  if (!stat?.isDirectory()) return undefined;
  if (path !== "/" && look(dirname(path))?.dev === stat.dev) return diskOf(dirname(path));
  return { path, inode: stat.ino, born: stat.birthtimeMs };
}

/** Records a project in `folder`, and marks it as in use until this process ends. */
export function holdProject(folder: string, path: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const fd = openSync(join(folder, pathKey(path)), constants.O_RDWR | constants.O_CREAT, 0o600);
  waitForLock(fd, "shared");
  futimesSync(fd, new Date(), new Date());
  const disk = diskOf(path);
  const text = `${JSON.stringify({ format: 1, path, disk })}\n`;
  // It is written in place, because the lock is on it. One that is torn reads as no record, and removes nothing.
  if (disk && readFileSync(fd, "utf8") !== text) ftruncateSync(fd, writeSync(fd, text, 0));
}

export function readProjectRecord(fd: number): ProjectRecord | undefined {
  try {
    const record = JSON.parse(readFileSync(fd, "utf8"));
    return record.format === 1 ? record : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a project has been removed from a disk that is still here. One that cannot be looked for has not. */
export function isProjectGone({ path, disk }: ProjectRecord): boolean {
  const isAbsent = (place: string) => unless(DENIED, () => !unless(MISSING, () => lstatSync(place))) ?? false;
  let nearest = path;
  while (isAbsent(nearest)) nearest = dirname(nearest);
  return nearest !== path && JSON.stringify(diskOf(nearest)) === JSON.stringify(disk);
}
