import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { userPath } from "@paddock/sys";
import { canBorrowDescriptors } from "./kernel/borrowing.ts";
import { pinExact } from "./kernel/pin-exact.ts";
import { procLink, procText } from "./kernel/proc.ts";
import { nextChange, spawn } from "./kernel/spawn.ts";
import { close, memoryFile } from "./kernel/syscall.ts";
import { systemProgram } from "./kernel/system-program.ts";
import { ableToMount, inNamespaces } from "./run/stage-commands.ts";
import { complaintIn } from "./run/stage-process.ts";

/** A bubblewrap that can make a sandbox here. */
export interface Bwrap {
  path: string;
  /** AppArmor's own profile for bwrap takes all capabilities from what it starts, and a setuid bwrap lends none. */
  letsStageMount: boolean;
}

const [WORKS, LETS_STAGE_MOUNT, OWNS_NETWORK] = ["works", "lets the stage mount", "makes a network"];

const memo = () => userPath("CACHE", "paddock", "namespaces");

/** All that decides whether bwrap works, short of trying it. */
const circumstances = (bwrap: string): string =>
  [
    "version 2",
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

/** Returns the complaint, if there is one. */
function attempt(argv: string[], passed: number[] = []): string | undefined {
  const output = memoryFile("complaints");
  const descriptors = [...passed.map((fd) => [fd, fd]), [output, 1], [output, 2]] as [number, number][];
  const pid = spawn({ file: argv[0] ?? "", argv, env: {} }, { descriptors });
  const change = pid > 0 ? nextChange(pid)?.change : undefined;
  const complaint = change && "code" in change && change.code === 0 ? undefined : complaintIn(output) || "bwrap failed";
  [...passed, output].forEach(close);
  return complaint;
}

function tryBwrap(bwrap: string, hasOwnNetwork: boolean): string | undefined {
  const root = pinExact("/");
  // Containers that allow namespaces often forbid a new /proc, and an unpatched old bwrap cannot bind a descriptor.
  const mounts = ["--ro-bind-fd", String(root), "/", "--proc", "/proc", "--dev", "/dev"];
  return attempt([...inNamespaces(bwrap, hasOwnNetwork), ...mounts, bwrap, "--version"], [root]);
}

/** `unshare --mount` changes a mount, as the stage would. */
function canStageMount(bwrap: string): boolean {
  const unshare = systemProgram("unshare");
  return !!unshare && !attempt([...ableToMount(bwrap, false), unshare, "--mount", bwrap, "--version"]);
}

/** Successes are remembered, since finding out takes a tenth of a start. */
function recall(bwrap: string): { facts: string[]; add(...more: string[]): void } {
  const now = `${circumstances(bwrap)}\n`;
  const text = tryMemo(() => readFileSync(memo(), "utf8"));
  const facts = text?.startsWith(now) ? text.slice(now.length).split("\n") : [];
  const add = (...more: string[]) => {
    facts.push(...more);
    tryMemo(() => {
      mkdirSync(dirname(memo()), { recursive: true, mode: 0o700 });
      rmSync(memo(), { force: true });
      writeFileSync(memo(), now + facts.join("\n"), { flag: "wx" });
    });
  };
  return { facts, add };
}

let known: ReturnType<typeof recall> | undefined;

/** Or else why no namespaces can be had. `onDoubt` is called first, unless they are known to work. */
export function findBwrap(onDoubt = () => {}): Bwrap | string {
  const path = systemProgram("bwrap");
  known = path ? recall(path) : undefined;
  if (!known?.facts.includes(WORKS)) onDoubt();
  if (!path || !known) return "bubblewrap is not installed";
  if (!known.facts.includes(WORKS)) {
    const complaint = tryBwrap(path, false);
    if (complaint) return complaint;
    known.add(WORKS, ...(canStageMount(path) ? [LETS_STAGE_MOUNT] : []));
  }
  return { path, letsStageMount: known.facts.includes(LETS_STAGE_MOUNT) };
}

export function canOwnNetwork({ path }: Bwrap, abi: number): boolean {
  // Where the supervisor makes the command's sockets, they are of the host's network whatever the command's is.
  if (abi < 9 && !canBorrowDescriptors()) return false;
  if (known?.facts.includes(OWNS_NETWORK)) return true;
  if (tryBwrap(path, true)) return false;
  known?.add(OWNS_NETWORK);
  return true;
}

export const forgetProbe = (): void => tryMemo(() => rmSync(memo(), { force: true }));
