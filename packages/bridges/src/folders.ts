import { closeSync, fstatSync, openSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { DENIED, MISSING, temporaryName, tryLock, unless, userPath, withFd } from "@paddock/sys";

/** A folder is made first and locked next, so a new one is never taken for abandoned. */
const YOUNG_MS = 60_000;

/** A path in confine's state folder, which no sandbox may write. vmctl uses it too, so one `--approve` serves both. */
export const bridgePath = (...names: string[]): string => userPath("STATE", "confine", "bridges", ...names);

/** Marks a folder as in use until the descriptor is closed. Undefined where it is gone or going. */
export function holdFolder(path: string): number | undefined {
  const fd = unless(MISSING, () => openSync(path, "r"));
  if (fd === undefined || (tryLock(fd, "shared") && fstatSync(fd).nlink > 0)) return fd;
  closeSync(fd);
  return undefined;
}

function removeUnlessHeld(path: string): void {
  withFd(openSync(path, "r"), (fd) => {
    if (fstatSync(fd).mtimeMs > Date.now() - YOUNG_MS || !tryLock(fd, "exclusive")) return;
    // Half a folder must not stay under its name.
    const doomed = join(dirname(path), temporaryName());
    renameSync(path, doomed);
    rmSync(doomed, { recursive: true, force: true });
  });
}

/** Removes the folders in `parent` that no run holds, as far as it can. */
export function sweepFolders(parent: string): void {
  for (const name of unless([...MISSING, ...DENIED], () => readdirSync(parent)) ?? []) {
    try {
      removeUnlessHeld(join(parent, name));
    } catch {
      // What stays only takes room. On overlayfs, a folder of a lower layer cannot be renamed.
    }
  }
}
