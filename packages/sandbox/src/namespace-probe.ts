import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { userPath } from "@paddock/sys";
import { pinExact } from "./kernel/pin-exact.ts";
import { procLink, procText } from "./kernel/proc.ts";
import { nextChange, spawn } from "./kernel/spawn.ts";
import { close, memoryFile } from "./kernel/syscall.ts";
import { complaintIn } from "./run/stage-process.ts";

export const NAMESPACE_OPTIONS = ["--unshare-user", "--unshare-pid", "--unshare-ipc"];

const memo = () => userPath("CACHE", "paddock", "namespaces");

/** All that decides whether bwrap works, short of trying it. */
const circumstances = (bwrap: string): string =>
  [
    "version 1",
    procText("sys/kernel/random/boot_id"),
    procLink("self/ns/user"),
    procLink("self/ns/mnt"),
    procText("self/status").match(/^(Uid|CapEff|NoNewPrivs|Seccomp_filters):.*/gm),
    procText("self/attr/current"),
    procText("sys/user/max_user_namespaces"),
    procText("sys/user/max_net_namespaces"),
    `${statSync(bwrap).ctimeMs} ms`,
  ].join("\n");

/** The memo only saves time, so a home that cannot hold it is no reason to stop. */
function tryMemo<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function tryBwrap(bwrap: string, more: string[]): string | undefined {
  const output = memoryFile("complaints");
  const root = pinExact("/");
  // Containers that allow namespaces often forbid a new /proc, and an unpatched old bwrap cannot bind a descriptor.
  const mounts = ["--ro-bind-fd", String(root), "/", "--proc", "/proc", "--dev", "/dev"];
  const argv = [bwrap, ...NAMESPACE_OPTIONS, ...more, "--as-pid-1", "--chdir", "/", ...mounts, bwrap, "--version"];
  const descriptors: [number, number][] = [
    [root, root],
    [output, 1],
    [output, 2],
  ];
  const pid = spawn({ file: bwrap, argv, env: {} }, { descriptors });
  const change = pid > 0 ? nextChange(pid)?.change : undefined;
  const complaint = change && "code" in change && change.code === 0 ? undefined : complaintIn(output) || "bwrap failed";
  [root, output].forEach(close);
  return complaint;
}

/** Undefined where bwrap can make a sandbox. A success is remembered, since finding out takes a tenth of a start. */
export function whyNoNamespaces(bwrap: string, more: string[] = []): string | undefined {
  const now = [circumstances(bwrap), ...more].join("\n");
  // What works with more options works without them.
  if (tryMemo(() => readFileSync(memo(), "utf8"))?.startsWith(now)) return undefined;
  const complaint = tryBwrap(bwrap, more);
  if (complaint) return complaint;
  tryMemo(() => {
    mkdirSync(dirname(memo()), { recursive: true, mode: 0o700 });
    rmSync(memo(), { force: true });
    writeFileSync(memo(), now, { flag: "wx" });
  });
  return undefined;
}

export const forgetProbe = (): void => tryMemo(() => rmSync(memo(), { force: true }));
