import { lstatSync, mkdirSync, readdirSync } from "node:fs";
import { Failure, nearPath, t } from "@paddock/cli";
import { Folder, hasCode, unless, waitForLock, withFd, writeAll } from "@paddock/sys";
import { isAnchored } from "./anchor.ts";
import { baseOf, IN_BASE, MARKER_TEXT } from "./layout.ts";
import { forkPathsOf } from "./list.ts";
import { findRenamed, readRecord } from "./record.ts";
import { isStillAtItsPath, isUnfinished, removeBase, withLoneBase } from "./remains.ts";

export interface Reserved {
  path: string;
  /** Locked. */
  base: Folder;
}

const isTaken = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** Making the base is what takes a name, since only one of several processes can. */
function tryReserve(path: string): Reserved | undefined {
  for (;;) {
    try {
      mkdirSync(baseOf(path), 0o700);
    } catch (error) {
      if (hasCode(error, "EEXIST")) return undefined;
      if (!hasCode(error, "EACCES", "EROFS", "ENOENT")) throw error;
      const problem = hasCode(error, "ENOENT")
        ? t`would be in a folder that is not there`
        : t`cannot be made: its parent folder is not writable`;
      throw new Failure(nearPath(path), problem, t`name another place: fsfork DIR FORK`);
    }
    // Until it is locked and marked, another process may take the empty folder for remains.
    const base = unless(["ENOENT"], () => Folder.open(baseOf(path)));
    if (base) waitForLock(base.fd, "exclusive");
    if (base && isStillAtItsPath(base) && base.list("").length === 0) {
      withFd(base.createFile(IN_BASE.marker), (fd) => writeAll(fd, Buffer.from(MARKER_TEXT)));
      return { path, base };
    }
    base?.close();
  }
}

function clearRemains(source: string): void {
  for (const path of forkPathsOf(source)) {
    if (path.startsWith(`${source}.`)) withLoneBase(path, (base) => isUnfinished(base) && removeBase(base));
  }
}

export function reserveNumbered(source: string): Reserved {
  clearRemains(source);
  for (let number = 1; ; number++) {
    const reserved = isTaken(`${source}.${number}`) ? undefined : tryReserve(`${source}.${number}`);
    if (reserved) return reserved;
  }
}

export function reserveNamed(source: string, path: string): Reserved {
  clearRemains(source);
  // Asking for the name of a fork that was deleted by hand is the last word on its base.
  withLoneBase(path, (base) => {
    const record = isUnfinished(base) ? undefined : readRecord(base);
    if (record ? !findRenamed(path, record.identity) && !isAnchored(base) : isUnfinished(base)) removeBase(base);
  });
  const isEmptyFolder = () => lstatSync(path).isDirectory() && readdirSync(path).length === 0;
  const inTheWay = isTaken(path) && !isEmptyFolder();
  const reserved = inTheWay ? undefined : tryReserve(path);
  if (reserved) return reserved;
  throw new Failure(nearPath(inTheWay ? path : baseOf(path)), t`already exists`, t`choose another name`);
}
