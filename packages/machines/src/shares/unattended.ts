// What a guest changes in a share while no command attends it. With this list, a later check can tell the guest's
// changes from the user's own. Each path in it ends with a zero, and stands for all below it too.
import { closeSync, ftruncateSync, mkdirSync, openSync, readFileSync, statSync } from "node:fs";
import { type BytePath, MISSING, pathKey, tryLock, unless, waitForLock, withFd, writeAll } from "@paddock/sys";
import { pause } from "../keeper/holder.ts";
import { statePath } from "../records.ts";

/** Is in the list where nobody can tell what the guest has changed. */
export const WHOLE_SHARE: BytePath = "";
const MOST_BYTES = 32 * 2 ** 20;

export const listOf = (source: string, kind = ""): string => statePath("unattended", pathKey(source) + kind);

const sizeOf = (list: string): number | undefined => statSync(list, { throwIfNoEntry: false })?.size;

/** Runs a change of the guest's, after noting its paths. */
export type Noter = <T>(paths: () => BytePath[], change: () => T) => T;

/** For the file server. A change waits while a command works on the list, so that none slips past a check. */
export function changeNoter(source: string, onChange: () => void): Noter {
  const list = listOf(source);
  const noted = new Set<BytePath>();
  let expected = 0;
  return (paths, change) => {
    const fd = sizeOf(list) === undefined ? undefined : unless(MISSING, () => openSync(list, "a"));
    if (fd === undefined) return change();
    return withFd(fd, () => {
      waitForLock(fd, "shared");
      const size = sizeOf(list) ?? 0;
      // It holds the whole share, as while a command attends it.
      if (size === 1) return change();
      if (size !== expected) noted.clear();
      const fresh = (size > MOST_BYTES ? [WHOLE_SHARE] : paths()).filter((path) => !noted.has(path));
      // A list of one byte would pass for a command's, and no later change would bring a check.
      if (size === 0 && fresh[0] === WHOLE_SHARE) fresh.push(WHOLE_SHARE);
      const text = Buffer.from(fresh.map((path) => `${path}\0`).join(""), "latin1");
      writeAll(fd, text);
      for (const path of fresh) noted.add(path);
      expected = size + text.length;
      onChange();
      return change();
    });
  };
}

export const hasChanges = (source: string): boolean => Boolean(sizeOf(listOf(source)));

export const changesIn = (source: string): BytePath[] =>
  (unless(MISSING, () => readFileSync(listOf(source), "latin1")) ?? "").split("\0").slice(0, -1);

const openAttendance = (source: string): number => openSync(listOf(source, ".attended"), "a", 0o600);

/** Only within `withList`, since two who ask at once would see each other. */
export const isAttended = (source: string): boolean =>
  withFd(openAttendance(source), (fd) => !tryLock(fd, "exclusive"));

/** Counts this process among those that attend a share, until the file is closed. */
export function joinAttendance(source: string): number {
  const fd = openAttendance(source);
  waitForLock(fd, "shared");
  return fd;
}

/** Runs `use` while no VM changes the share. `begin` starts the list anew, which works on a full disk too. */
export async function withList<T>(source: string, use: (begin: (isWhole: boolean) => void) => Promise<T>): Promise<T> {
  mkdirSync(statePath("unattended"), { recursive: true, mode: 0o700 });
  const fd = openSync(listOf(source), "a", 0o600);
  try {
    while (!tryLock(fd, "exclusive")) await pause(2);
    return await use((isWhole) => {
      ftruncateSync(fd);
      if (isWhole) ftruncateSync(fd, 1);
    });
  } finally {
    closeSync(fd);
  }
}
