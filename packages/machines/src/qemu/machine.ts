import type { Spec } from "../driver.ts";
import { isHeld } from "../keeper/holder.ts";
import { type MachineRecord, machinePath, notRunning, recordOf } from "../records.ts";
import { type SshTarget, sshTarget } from "../ssh.ts";

/** What must be the same for a guest's saved memory to be of use. */
export interface Hardware {
  cpu: number;
  ram: number;
  accelerator: "kvm" | "hvf" | "tcg";
  /** QEMU's machine type. Once QEMU has run, it has that release's number, which later ones still know. */
  board: string;
}

export interface Save {
  label: string;
  /** Its name in the disk file, where a save that it replaces stays until this one is whole. */
  tag: string;
  /** Absent for the save of a stopped machine. */
  hardware?: Hardware | undefined;
  disk: number;
  isProxied: boolean | undefined;
}

/** One run of QEMU. It is written down before QEMU starts, so that the next command can go on from a killed one. */
export interface Run {
  hardware: Hardware;
  /** "waking" is from saved memory. "capture" is a run on a copy of the disk, of no use to any but the command that began it. */
  stage: "starting" | "waking" | "ready" | "capture";
  /** Of sshd, on the host's loopback. */
  port?: number;
}

export interface Details {
  key: string;
  /** The file in the image store that the disk rests on. */
  base: string | undefined;
  net: Spec["net"];
  /** Whether the guest has the proxy settings. Undefined where that is not known. */
  isProxied: boolean | undefined;
  saves: Save[];
  /** The tag of a save that was begun or replaced, and may still take room. */
  spareTag?: string | undefined;
  run?: Run | undefined;
}

export type Machine = MachineRecord<Details>;

export const diskOf = (name: string): string => machinePath(name, "disk.qcow2");
export const lockOf = (name: string): string => machinePath(name, "qemu.pid");

export const isRunning = ({ name, details }: Machine): boolean =>
  details.run?.stage !== "capture" && isHeld(lockOf(name));

export function targetOf(name: string, machine = recordOf<Details>("qemu", name)): SshTarget {
  const port = machine?.details.run?.port;
  if (!machine || !port) throw notRunning(name);
  return sshTarget(name, machine.details.key, { host: "127.0.0.1", port });
}
