import { existsSync, rmdirSync } from "node:fs";
import { Folder, MISSING, readFile, removeTree, tryLock, unless } from "@paddock/sys";
import { baseOf, IN_BASE, MARKER_TEXT } from "./layout.ts";

/** Removes a base, which the caller has locked. However early it is killed, what is left is known for remains. */
export function removeBase(base: Folder): void {
  removeTree(base, IN_BASE.record);
  for (const name of base.list("")) if (name !== IN_BASE.marker) removeTree(base, name);
  removeTree(base, IN_BASE.marker);
  rmdirSync(base.path);
}

/** Whether a base with no fork is what a killed or failed command left. */
export function isUnfinished(base: Folder): boolean {
  const marker = unless(["EFBIG"], () => readFile(base, IN_BASE.marker, MARKER_TEXT.length))?.toString();
  if (marker === MARKER_TEXT) return !base.stat(IN_BASE.record) || base.stat(IN_BASE.tree) !== undefined;
  return base.list("").length === (marker === "" ? 1 : 0);
}

/** Runs `use` on the locked base of a fork that is not there. Undefined where it is, or where another process has the base. */
export function withLoneBase<T>(forkPath: string, use: (base: Folder) => T): T | undefined {
  if (existsSync(forkPath)) return undefined;
  return unless([...MISSING, "EACCES"], () => Folder.open(baseOf(forkPath)))?.use((base) =>
    tryLock(base.fd, "exclusive") && isStillAtItsPath(base) && !existsSync(forkPath) ? use(base) : undefined,
  );
}

/** A lock on a folder means nothing if the folder was removed while we waited. */
export function isStillAtItsPath(base: Folder): boolean {
  const there = unless(MISSING, () => Folder.with(base.path, (again) => again.stat("")));
  return there !== undefined && there.inode === base.stat("")?.inode;
}
