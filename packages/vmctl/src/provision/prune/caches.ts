import { fstatSync, openSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  Folder,
  isProjectGone,
  MISSING,
  pathKey,
  readProjectRecord,
  removeTree,
  toBytePath,
  tryLock,
  unless,
  userPath,
  withFd,
} from "@paddock/sys";
import type { Survey } from "./unused.ts";

const records = () => userPath("STATE", "confine", "projects");
const namesIn = (folder: string): string[] => unless(MISSING, () => readdirSync(folder)) ?? [];

/** Calls `action` if the project is gone and no run holds its record. None can start meanwhile. */
function ifAbandoned<T>(key: string, action: (path: string, lastUsed: number) => T): T | undefined {
  const fd = unless(MISSING, () => openSync(join(records(), key), "r"));
  if (fd === undefined) return undefined;
  return withFd(fd, () => {
    const record = tryLock(fd, "exclusive") ? readProjectRecord(fd) : undefined;
    const isAbandoned = record && pathKey(record.path) === key && isProjectGone(record);
    return isAbandoned ? action(record.path, fstatSync(fd).mtimeMs) : undefined;
  });
}

/** A sandbox wrote these folders, so no link in them is followed. The record goes last. */
function removeAll(key: string): true {
  for (const folder of [userPath("CACHE", "confine"), userPath("STATE", "confine", "homes")]) {
    // A profile's home has the profile's name after a dot.
    for (const name of namesIn(folder).filter((name) => name === key || name.startsWith(`${key}.`))) {
      Folder.with(folder, (root) => removeTree(root, toBytePath(name)));
    }
  }
  rmSync(join(records(), key));
  return true;
}

/** The caches and in-place homes that confine keeps for projects that are gone. */
export const cacheSurvey: Survey = {
  kind: "cache",
  place: "confine",
  find: async () =>
    namesIn(records()).flatMap((key) => {
      const remove = async () => ifAbandoned(key, () => removeAll(key)) ?? false;
      return ifAbandoned(key, (name, lastUsed) => ({ name, lastUsed, remove })) ?? [];
    }),
};
