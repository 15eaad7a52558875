import { AT_FDCWD, systemError } from "@paddock/sys";
import { type PathRule, restrictSelf } from "landlock-ffi";
import { takeBadge } from "../kernel/badge.ts";
import { dropCapabilities } from "../kernel/capabilities.ts";
import { pinExact } from "../kernel/pin-exact.ts";
import { close, E, must, struct, syscall } from "../kernel/syscall.ts";
import { SECCOMP_NEW_LISTENER } from "../plan/filter.ts";
import { type Grant, RIGHTS } from "../plan/grants.ts";
import type { StagePlan } from "./protocol.ts";
import { enterRoot, seal } from "./root.ts";

const SECCOMP_SET_MODE_FILTER = 1;
// Without this, a signal can interrupt a call that the supervisor has already made, and it is made twice.
const SECCOMP_WAIT_KILLABLE_RECV = 32;

/** The devices are the host's own nodes, whose modes root could change. Reading and writing them still works. */
function sealDevices({ sealedDevices, reopened }: StagePlan): void {
  for (const path of sealedDevices) seal(path);
  for (const { fd, path, mode } of reopened) {
    const fresh = must("openat", AT_FDCWD, path, mode);
    must("dup3", fresh, fd, 0);
    close(fresh);
  }
}

function restrictFiles({ files, scopes, grants }: StagePlan["landlock"]): void {
  const pinned: number[] = [];
  const toRule = ({ path, rights }: Grant): PathRule[] => {
    const fd = typeof path === "number" ? path : pinExact(path);
    // A path that has gone away stays closed.
    if (fd < 0) return [];
    if (fd !== path) pinned.push(fd);
    return [{ path: fd, rights: RIGHTS[rights] }];
  };
  restrictSelf({ files: { deny: files, allow: grants.flatMap(toRule) }, scopes, threads: "calling" });
  pinned.forEach(close);
}

function restrictCalls({ filter, isSupervised }: StagePlan): number | undefined {
  const program = Buffer.from(filter, "base64");
  const flags = isSupervised ? SECCOMP_NEW_LISTENER | SECCOMP_WAIT_KILLABLE_RECV : 0;
  const result = syscall("seccomp", SECCOMP_SET_MODE_FILTER, flags, struct(program.length / 8, program));
  if (result === -E.EBUSY) throw new Error("this process is already supervised, by confine or by a container");
  if (result < 0) throw systemError("seccomp", undefined, -result);
  return isSupervised ? result : undefined;
}

/** Confines the calling thread, from which the command then starts. Returns the seccomp listener, if there is one. */
export function lockIn(plan: StagePlan): number | undefined {
  if (plan.root) enterRoot(plan.root);
  sealDevices(plan);
  takeBadge();
  dropCapabilities();
  restrictFiles(plan.landlock);
  return restrictCalls(plan);
}
