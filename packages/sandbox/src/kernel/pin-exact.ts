import { AT_FDCWD, O_CLOEXEC } from "@paddock/sys";
import { O_PATH, struct, syscall } from "./syscall.ts";

const RESOLVE_NO_SYMLINKS = 4;

/**
 * Opens a path of the policy, or returns a negated error number. It follows no link: another sandbox may have put
 * one on the way since the policy was made.
 */
export const pinExact = (path: string): number =>
  syscall("openat2", AT_FDCWD, path, struct(O_PATH | O_CLOEXEC, 0, RESOLVE_NO_SYMLINKS), 24);
