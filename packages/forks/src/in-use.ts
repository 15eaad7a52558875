import { Failure } from "@paddock/cli";
import { Folder, isMac, isWithin, procLink, procNumbers, procText, toText, tryLock } from "@paddock/sys";
import type { Fork } from "./fork.ts";

export interface Occupant {
  pid: number;
  folder: string;
}

function macOutput(program: string, ...args: string[]): string {
  const { spawnSync }: typeof import("node:child_process") = require("node:child_process");
  const { stdout, error } = spawnSync(program, args, { cwd: "/", encoding: "latin1", env: {}, maxBuffer: 2 ** 26 });
  // This process at least is always listed.
  if (!stdout) throw new Failure(program, `cannot list processes: ${error?.message ?? "it printed nothing"}`);
  return stdout;
}

function macOccupants(): Occupant[] {
  const listing = macOutput("/usr/sbin/lsof", "-w", "-d", "cwd", "-F", "pn");
  const unescaped = (name: string) =>
    name.replace(/\\x([0-9a-f]{2})/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return Array.from(listing.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)$/gm), ([, pid, name = ""]) => ({
    pid: Number(pid),
    folder: toText(unescaped(name)),
  }));
}

function parentOf(pid: number): number {
  if (isMac) return Number(macOutput("/bin/ps", "-o", "ppid=", "-p", `${pid}`));
  return Number(procText(`${pid}/status`).match(/^PPid:\s*(\d+)/m)?.[1] ?? 0);
}

/** The current folder of each process that we may look at. */
export function occupants(): Occupant[] {
  if (isMac) return macOccupants();
  return procNumbers("")
    .map((pid) => ({ pid, folder: procLink(`${pid}/cwd`) }))
    .filter(({ folder }) => folder !== "");
}

/** This process and those that wait for it, such as the user's shell. */
export function ownLineage(): Set<number> {
  const lineage = new Set([process.pid]);
  for (let pid = process.ppid; pid > 0 && !lineage.has(pid); pid = parentOf(pid)) lineage.add(pid);
  return lineage;
}

/** A process, other than the excused, whose current folder is in the fork. */
export const occupantOf = (fork: Fork, all: readonly Occupant[], excused: ReadonlySet<number>): Occupant | undefined =>
  all.find(({ pid, folder }) => isWithin(folder, fork.path) && !excused.has(pid));

/** Whether a command holds the fork: see `holdFork`. */
export const isHeld = (fork: Fork): boolean => !Folder.with(fork.base, (base) => tryLock(base.fd, "exclusive"));
