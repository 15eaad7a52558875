import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { DENIED, Folder, isMac, isWithin, MISSING, tryLock, unless } from "@paddock/sys";
import type { Fork } from "./fork.ts";

export interface Occupant {
  pid: number;
  folder: string;
}

const GONE_OR_FOREIGN = [...MISSING, ...DENIED, "ESRCH"];

function macOccupants(): Occupant[] {
  const { spawnSync }: typeof import("node:child_process") = require("node:child_process");
  const { stdout } = spawnSync("/usr/sbin/lsof", ["-w", "-d", "cwd", "-F", "pn"], { cwd: "/", encoding: "utf8" });
  return Array.from(stdout.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)$/gm), ([, pid, folder = ""]) => ({
    pid: Number(pid),
    folder,
  }));
}

/** The current folder of each process that we may look at. */
export function occupants(): Occupant[] {
  if (isMac) return macOccupants();
  return readdirSync("/proc").flatMap((name) => {
    const folder = /^\d+$/.test(name) && unless(GONE_OR_FOREIGN, () => readlinkSync(`/proc/${name}/cwd`));
    return folder ? [{ pid: Number(name), folder }] : [];
  });
}

/** This process and those that wait for it, such as the user's shell. */
export function ownLineage(): Set<number> {
  const lineage = new Set([process.pid]);
  for (let pid = process.ppid; pid > 0 && !lineage.has(pid); ) {
    lineage.add(pid);
    const status = unless(GONE_OR_FOREIGN, () => readFileSync(`/proc/${pid}/status`, "utf8"));
    pid = Number(status?.match(/^PPid:\s*(\d+)/m)?.[1] ?? 0);
  }
  return lineage;
}

/** A process, other than the excused, whose current folder is in the fork. */
export const occupantOf = (fork: Fork, all: readonly Occupant[], excused: ReadonlySet<number>): Occupant | undefined =>
  all.find(({ pid, folder }) => isWithin(folder, fork.path) && !excused.has(pid));

/** Whether a command holds the fork: see `holdFork`. */
export const isHeld = (fork: Fork): boolean => !Folder.with(fork.base, (base) => tryLock(base.fd, "exclusive"));
