import {
  AT_FDCWD,
  type BytePath,
  checked,
  isMac,
  lastStat,
  native,
  O_CLOEXEC,
  O_FOLDER,
  openat,
  queryAt,
  type Stat,
  toNative,
} from "@paddock/sys";

const openat2 = native("long syscall(long, long, const char *, void *, long)");
const SYS_OPENAT2 = 437;
const RESOLVE_NO_SYMLINKS = 4n;
const O_PATH = 0x200000;
const O_NOFOLLOW_ANY = 0x20000000;

/** An error for the guest. It has no stack, which would take longer than the request. */
export const refusal = (code: string): Error => Object.assign(Object.create(Error.prototype), { code, message: code });

/**
 * Opens a folder by its absolute path. The kernel refuses a link at any step, those above the share included:
 * through another share, a guest may be able to put one there.
 */
export function openWithoutLinks(path: BytePath, purpose: "enter" | "list"): number {
  if (isMac) return checked(openat(AT_FDCWD, toNative(path), O_FOLDER | O_NOFOLLOW_ANY), "open");
  const flags = O_FOLDER | O_CLOEXEC | (purpose === "enter" ? O_PATH : 0);
  const how = BigUint64Array.of(BigInt(flags), 0n, RESOLVE_NO_SYMLINKS);
  return checked(openat2(SYS_OPENAT2, AT_FDCWD, toNative(path), how, how.byteLength), "open");
}

/** A name from the guest, which must be one step down and nothing else. */
export function checkedStep(name: BytePath): BytePath {
  if (name === "" || name === "." || name === ".." || name.includes("/")) throw refusal("EINVAL");
  return name;
}

export function statAt(folder: number, name: BytePath): Stat {
  checked(queryAt(folder, toNative(name)), "stat");
  return lastStat();
}
