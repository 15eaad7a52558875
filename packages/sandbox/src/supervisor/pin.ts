import { constants, readlinkSync } from "node:fs";
import { AT_FDCWD, type BytePath, O_CLOEXEC, toNative } from "@paddock/sys";
import { E, O_PATH, pathToFd, struct, syscall } from "../kernel/syscall.ts";
import { type Call, Refusal } from "./call.ts";

// The links in /proc lead anywhere, and `self` there would be the supervisor.
const RESOLVE_NO_MAGICLINKS = 2;
const RESOLVE_BENEATH = 8;
const RESOLVE_IN_ROOT = 16;
const OWN_DESCRIPTOR = /^\/(?:proc\/self|proc\/thread-self|dev)\/fd\/(\d+)(?:\/+(.*))?$/s;

/** The file that the caller has open as `fd`, or its working folder. */
export function pinOpen(call: Call, fd: number): number {
  const link = `/proc/${call.pid}/${fd === AT_FDCWD ? "cwd" : `fd/${fd}`}`;
  const pinned = syscall("openat", AT_FDCWD, link, O_PATH | O_CLOEXEC);
  return call.hold(pinned === -E.ENOENT ? -E.EBADF : pinned);
}

function lookUp(folder: number, path: BytePath, follows: boolean, scope: number): number {
  const how = struct(O_PATH | O_CLOEXEC | (follows ? 0 : constants.O_NOFOLLOW), 0, RESOLVE_NO_MAGICLINKS | scope);
  let fd = -E.EAGAIN;
  // A rename anywhere on the host can make the kernel give up on a `..`.
  for (let tries = 0; fd === -E.EAGAIN && tries < 100; tries++)
    fd = syscall("openat2", folder, toNative(path), how, 24);
  return fd;
}

/**
 * The file that a path means to the caller, held open. Every check and every action then uses this one descriptor,
 * so nothing that the command changes meanwhile can turn an allowed file into another.
 */
export function pinPath(call: Call, folderFd: number, path: BytePath, follows = true): number {
  if (!path) throw new Refusal(E.ENOENT);
  const [, ownFd, rest] = OWN_DESCRIPTOR.exec(path) ?? [];
  if (ownFd && rest) return pinPath(call, Number(ownFd), rest, follows);
  if (ownFd && follows) return pinOpen(call, Number(ownFd));
  let absolute = path;
  if (!path.startsWith("/")) {
    const folder = pinOpen(call, folderFd);
    const fd = lookUp(folder, path, follows, RESOLVE_BENEATH);
    if (fd !== -E.EXDEV) return call.hold(fd);
    // The path leaves the folder, perhaps by a link that starts at the caller's root, which need not be the host's.
    absolute = `${readlinkSync(pathToFd(folder), "latin1")}/${path}`;
  }
  return call.hold(lookUp(call.open(`/proc/${call.pid}/root`, O_PATH), absolute, follows, RESOLVE_IN_ROOT));
}
