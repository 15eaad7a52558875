import { readFileSync, rmSync } from "node:fs";
import { unless } from "@paddock/sys";
import type { Spec } from "../driver.ts";
import { type Result, type RunOptions, runProgram } from "../programs.ts";
import { finishedRecord, type MachineRecord, machinePath } from "../records.ts";
import { writePrivately } from "../stored.ts";

export interface Details {
  /** Random. It is in the names of the container and its images, so that none of them can be another's. */
  id: string;
  key: string;
  /** The image that it began as. */
  image?: string;
  /** What the container was made for. Undefined while it is to be made, or made again, from the base image. */
  made?: Pick<Spec, "cpu" | "ram" | "disk"> & { isNarrowed: boolean; controllers: string[] };
  /** Set from its making until its first start. Its image may hold another machine's proxy settings. */
  isFresh?: boolean | undefined;
  /** Set for every command in the guest. */
  variables: Record<string, string>;
}

export type Machine = MachineRecord<Details>;

export const openMachine = (name: string): Machine => finishedRecord<Details>("podman", name);

export const containerOf = ({ name, details }: Machine): string => `vmctl-${name}-${details.id}`;

export const podman = (args: string[], options?: RunOptions): Promise<Result> =>
  runProgram(["podman", ...args], options);

/** The fields of a process's `stat` that follow its name. */
export function statusFields(folder: string): string[] | undefined {
  const stat = unless(["ENOENT", "ESRCH"], () => readFileSync(`${folder}/stat`, "latin1"));
  return stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
}

/** Tells a process from a later one with the same number. Undefined once it has ended. */
function birthOf(pid: number): string | undefined {
  const fields = statusFields(`/proc/${pid}`);
  if (!fields || fields[0] === "Z") return undefined;
  return `${readFileSync("/proc/sys/kernel/random/boot_id", "latin1").trim()}/${fields[19]}`;
}

/** `init` is noted once the container is ready. With it, asking whether a machine runs takes no call of podman. */
type Role = "init" | "relay";

export const noteProcess = (name: string, role: Role, pid: number): void =>
  writePrivately(machinePath(name, `${role}.pid`), `${pid} ${birthOf(pid)}`);

export const forgetProcess = (name: string, role: Role): void =>
  rmSync(machinePath(name, `${role}.pid`), { force: true });

export function livingProcess(name: string, role: Role): number | undefined {
  const noted = unless(["ENOENT"], () => readFileSync(machinePath(name, `${role}.pid`), "latin1"));
  const [pid, birth] = noted?.split(" ") ?? [];
  return birth && birthOf(Number(pid)) === birth ? Number(pid) : undefined;
}
