import { fstatSync } from "node:fs";
import { AT_FDCWD, AT_SYMLINK_NOFOLLOW, toNative } from "@paddock/sys";
import { E, pathToFd, syscall } from "../kernel/syscall.ts";
import { type Call, type Handlers, Refusal } from "./call.ts";
import { pinOpen, pinPath } from "./pin.ts";

const AT_EMPTY_PATH = 0x1000;
const XATTR_SIZE_MAX = 65536;

/** Finds the file that a call is about. */
type Target = (call: Call) => number;
/** Makes the change to a pinned file. The call's arguments that describe it begin at `first`. */
type Action = (call: Call, first: number, fd: number) => number;

const byPath: Target = (call) => pinPath(call, AT_FDCWD, call.string(0));
const byLink: Target = (call) => pinPath(call, AT_FDCWD, call.string(0), false);
const byFd: Target = (call) => pinOpen(call, Math.max(call.int(0), -1));

const byFolder =
  (flagsAt?: number): Target =>
  (call) => {
    const flags = flagsAt === undefined ? 0 : call.int(flagsAt);
    if (flags & ~(AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH)) throw new Refusal(E.EINVAL);
    const path = call.string(1);
    if (!path && flags & AT_EMPTY_PATH) return pinOpen(call, call.int(0));
    return pinPath(call, call.int(0), path, !(flags & AT_SYMLINK_NOFOLLOW));
  };

/** The calls that set times take a null path to mean the descriptor itself. */
const byFolderOrFd = (flagsAt?: number): Target => {
  const withPath = byFolder(flagsAt);
  return (call) => (call.word(1) ? withPath(call) : byFd(call));
};

const timesAt = (call: Call, index: number, size: number) => (call.word(index) ? call.bytes(index, size) : 0);

const setMode: Action = (call, first, fd) =>
  fstatSync(fd).isSymbolicLink() ? -E.EOPNOTSUPP : syscall("fchmodat", AT_FDCWD, pathToFd(fd), call.int(first));
const setOwner: Action = (call, first, fd) =>
  syscall("fchownat", fd, "", call.int(first), call.int(first + 1), AT_EMPTY_PATH);
const setSeconds: Action = (call, first, fd) => syscall("utime", pathToFd(fd), timesAt(call, first, 16));
const setMicroseconds: Action = (call, first, fd) => syscall("utimes", pathToFd(fd), timesAt(call, first, 32));
const setNanoseconds: Action = (call, first, fd) =>
  syscall("utimensat", AT_FDCWD, pathToFd(fd), timesAt(call, first, 32), 0);
const setLength: Action = (call, first, fd) => syscall("truncate", pathToFd(fd), call.word(first));
const removeAttribute: Action = (call, first, fd) => syscall("removexattr", pathToFd(fd), toNative(call.string(first)));

const setAttribute: Action = (call, first, fd) => {
  const size = Number(call.word(first + 2));
  if (size < 0 || size > XATTR_SIZE_MAX) return -E.E2BIG;
  const [name, value] = [toNative(call.string(first)), call.bytes(first + 1, size)];
  return syscall("setxattr", pathToFd(fd), name, size ? value : 0, size, call.int(first + 3));
};

/** Changes modes, owners, times, attributes and lengths on the command's behalf, where `mayChange` agrees. */
export function metadataHandlers(mayChange: (fd: number) => boolean): Handlers {
  const change = (target: Target, action: Action, first: number) => (call: Call) => {
    const fd = target(call);
    return mayChange(fd) ? action(call, first, fd) : -E.EACCES;
  };
  return {
    chmod: change(byPath, setMode, 1),
    fchmod: change(byFd, setMode, 1),
    fchmodat: change(byFolder(), setMode, 2),
    fchmodat2: change(byFolder(3), setMode, 2),
    chown: change(byPath, setOwner, 1),
    lchown: change(byLink, setOwner, 1),
    fchown: change(byFd, setOwner, 1),
    fchownat: change(byFolder(4), setOwner, 2),
    utime: change(byPath, setSeconds, 1),
    utimes: change(byPath, setMicroseconds, 1),
    futimesat: change(byFolderOrFd(), setMicroseconds, 2),
    utimensat: change(byFolderOrFd(3), setNanoseconds, 2),
    setxattr: change(byPath, setAttribute, 1),
    lsetxattr: change(byLink, setAttribute, 1),
    fsetxattr: change(byFd, setAttribute, 1),
    removexattr: change(byPath, removeAttribute, 1),
    lremovexattr: change(byLink, removeAttribute, 1),
    fremovexattr: change(byFd, removeAttribute, 1),
    truncate: change(byPath, setLength, 1),
  };
}
