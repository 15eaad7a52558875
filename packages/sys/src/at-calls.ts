import { constants } from "node:fs";
import { isMac, native } from "./libc.ts";

export const AT_FDCWD = isMac ? -2 : -100;
export const AT_REMOVEDIR = isMac ? 0x80 : 0x200;
export const O_CLOEXEC = isMac ? 0x1000000 : 0x80000;
export const O_FOLDER = constants.O_RDONLY | constants.O_DIRECTORY;

// On Apple's arm64, variadic arguments travel apart from fixed ones, so the prototype must be exact there.
const open = native(`int openat(int, const char *, int, ${isMac ? "..." : "int"})`);

export const openat = (folderFd: number, name: string | Buffer, flags: number, mode = 0): number =>
  isMac ? open(folderFd, name, flags | O_CLOEXEC, "int", mode) : open(folderFd, name, flags | O_CLOEXEC, mode);

export const mkdirat = native("int mkdirat(int, const char *, int)");
export const unlinkat = native("int unlinkat(int, const char *, int)");
export const renameat = native("int renameat(int, const char *, int, const char *)");
export const linkat = native("int linkat(int, const char *, int, const char *, int)");
export const symlinkat = native("int symlinkat(const char *, int, const char *)");
export const readlinkat = native("long readlinkat(int, const char *, void *, size_t)");
export const fchmodat = native("int fchmodat(int, const char *, int, int)");
export const utimensat = native("int utimensat(int, const char *, void *, int)");
// macOS only.
export const fchflags = native("int fchflags(int, uint32_t)");
export const fclonefileat = native("int fclonefileat(int, int, const char *, uint32_t)");
