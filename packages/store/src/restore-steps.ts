import { fchmodSync } from "node:fs";
import {
  type BytePath,
  childPath,
  type Folder,
  isFolder,
  isLink,
  parentPath,
  replaceFile,
  type Stat,
  setOpenTime,
  temporaryName,
  unless,
  withFd,
} from "@paddock/sys";
import { isUntouched, newHash, pour, type Tree, wholeBytes } from "@paddock/tree";
import { damageTo, ifReadable, sameAt, versionAt } from "./contents.ts";
import type { Entry } from "./manifest.ts";
import type { Left, Step } from "./restore-plan.ts";

export interface Ends {
  from: Folder;
  target: Folder;
  wanted: Tree<Entry>;
  /** The snapshot of the present state. Only what it holds, byte for byte, is ever overwritten or removed. */
  saved: Folder | undefined;
}

export const SET_ID = 0o6000;

export class Refusal extends Error {
  constructor(readonly reason: Left["reason"]) {
    super(reason);
  }
}

/** Makes sure that a rename to `path`, or its removal, loses nothing. It is asked at the last moment. */
function requireExpendable({ target, saved }: Ends, path: BytePath): Stat | undefined {
  const before = target.stat(path);
  if (!before || isFolder(before)) return before;
  const isSaved = saved && sameAt(target, saved, path) && isUntouched(before, target.stat(path) ?? before);
  if (!isSaved) throw new Refusal(saved ? "unsaved" : "occupied");
  return before;
}

/** Clears the way for a rename. Only an empty folder gives way. */
function makeWay(ends: Ends, path: BytePath): void {
  const present = requireExpendable(ends, path);
  if (present && isFolder(present)) ends.target.rmdir(path);
}

/** A copy has lost the set-id bits of a file that was another user's, and they must not come back. */
const modeFor = (entry: Entry, copy: Stat | undefined): number => entry.mode & 0o7777 & (~SET_ID | (copy?.mode ?? 0));

function putFile(ends: Ends, path: BytePath, entry: Entry, onBytes: (count: number) => void): void {
  const copy = ifReadable(() => ends.from.openFile(path));
  if (!copy) throw new Refusal("damaged");
  function fill(from: number, to: number, stat: Stat): void {
    const hash = newHash("sha256");
    pour(from, stat, { to, hash, onBytes });
    if (entry.digest && hash.digest("hex") !== entry.digest) throw new Refusal("damaged");
    fchmodSync(to, modeFor(entry, stat));
    setOpenTime(to, entry);
    makeWay(ends, path);
  }
  withFd(copy.fd, (from) => replaceFile(ends.target, path, (to) => fill(from, to, copy.stat), 0o600));
}

function putLink(ends: Ends, path: BytePath, entry: Entry): void {
  const { from, target } = ends;
  const copy = entry.digest && damageTo(from, path, entry) ? undefined : versionAt(from, path);
  if (!copy) throw new Refusal("damaged");
  const temporary = childPath(parentPath(path), temporaryName());
  target.symlink(wholeBytes(copy).toString("latin1"), temporary);
  try {
    target.setTime(temporary, entry);
    makeWay(ends, path);
    target.rename(temporary, target, path);
  } catch (error) {
    target.unlink(temporary);
    throw error;
  }
}

/** False where there turns out to be nothing to do. */
export function carryOut(ends: Ends, { action, path }: Step, onBytes: (count: number) => void): boolean {
  const { from, target, wanted } = ends;
  const entry = wanted.get(path);
  if (!entry) {
    const present = requireExpendable(ends, path);
    if (!present) return false;
    if (!isFolder(present)) target.unlink(path);
    // A folder stays for the sake of what is excluded in it, or was left.
    else return unless(["ENOTEMPTY", "EEXIST"], () => target.rmdir(path) ?? true) ?? false;
  } else if (isFolder(entry)) {
    const present = requireExpendable(ends, path);
    if (present && isFolder(present)) return true;
    if (present) target.unlink(path);
    target.mkdir(path, (entry.mode & 0o777) | 0o700);
  } else if (action === "adjust") {
    if (!isLink(entry)) target.chmod(path, modeFor(entry, from.stat(path)));
    target.setTime(path, entry);
  } else if (isLink(entry)) putLink(ends, path, entry);
  else putFile(ends, path, entry, onBytes);
  return true;
}
