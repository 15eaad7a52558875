import { spawn } from "node:child_process";
import { FORBID_NAMESPACES, hasNamespaces } from "../test/fixtures/namespaces.ts";
import { scratch, sh } from "./shell.ts";

const MAP = process.geteuid?.() === 0 ? "--map-user=1000 --map-group=1000" : "--map-current-user";

/** Makes a user namespace that lasts until this process ends, and returns the words that run a command in there. */
function lasting(unshare: string): string {
  const holder = spawn("sh", ["-c", `exec ${unshare} tail --pid ${process.pid} -f /dev/null`], { stdio: "ignore" });
  holder.unref();
  sh(scratch, `timeout 10 sh -c 'until grep -qx tail /proc/${holder.pid}/comm; do sleep 0.05; done'`);
  return `nsenter --user --preserve-credentials --target ${holder.pid}`;
}

/** The words before a command that make it an ordinary user's. For root, that is one who owns root's files. */
export const AS_USER = hasNamespaces && process.geteuid?.() === 0 ? lasting(`unshare --user ${MAP}`) : "";

/** The words before `confine` for each tier, as an ordinary user. They take a millisecond. */
export const TIERS = hasNamespaces
  ? [
      { name: "namespaces", via: AS_USER },
      { name: "supervisor", via: lasting(FORBID_NAMESPACES.replace("--map-current-user", MAP)) },
    ]
  : [{ name: "supervisor", via: "" }];
