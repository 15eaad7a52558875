import { lstatSync, mkdirSync } from "node:fs";
import { userInfo } from "node:os";
import { Failure, t } from "@paddock/cli";
import { pathKey } from "@paddock/sys";
import { machinePath } from "./records.ts";

// macOS allows 103 bytes, and ssh adds 17 while it sets a socket up. Other characters mean something to ssh or QEMU.
const USABLE = /^[\w./-]{1,86}$/;

/** Where a machine's socket lies: in its folder, or under /tmp where that path will not do. `kind` is a short word. */
export function socketPath(name: string, kind: string): string {
  const path = machinePath(name, `${kind}.sock`);
  if (USABLE.test(path)) return path;
  const uid = process.getuid?.() ?? userInfo().uid;
  const folder = `/tmp/vmctl-${uid}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  if (!found.isDirectory() || found.uid !== uid || found.mode & 0o077) {
    throw new Failure(folder, t`not a folder that is yours alone`, t`remove it, or set XDG_STATE_HOME to a short path`);
  }
  return `${folder}/${pathKey(path)}`;
}
