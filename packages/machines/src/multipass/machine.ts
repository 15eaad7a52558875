import { readFileSync, rmSync } from "node:fs";
import { Failure, t } from "@paddock/cli";
import { unless } from "@paddock/sys";
import { finishedRecord, type MachineRecord, machinePath } from "../records.ts";
import { socketPath } from "../socket-path.ts";
import { type SshTarget, sshTarget } from "../ssh.ts";
import { writePrivately } from "../stored.ts";
import { type Instance, isUp } from "./client.ts";

/** On the guest's loopback. */
export const PROXY_PORT = 13128;

export interface Details {
  /** Also kept in the guest. It tells this VM from one that the user has since made under the same name. */
  id: string;
  /** Set once the VM of this name has turned out to be another. */
  isReplaced?: boolean;
  key: string;
  /** Multipass's name for each save. */
  snapshots: Record<string, string>;
  /** Set for every command in the guest. */
  variables: Record<string, string>;
}

export type Machine = MachineRecord<Details>;

export const notOurs = (name: string): Failure =>
  new Failure(
    name,
    t`Multipass has a VM of this name that vmctl did not make`,
    t`adopt it with \`vmctl create ${name}\`, or choose another name`,
  );

export function openMachine(name: string): Machine {
  const machine = finishedRecord<Details>("multipass", name);
  if (machine.details.isReplaced) throw notOurs(name);
  return machine;
}

/** Where the VM was last seen running. With it, a command needs no call of Multipass. */
export const knownAddress = (name: string): string | undefined =>
  unless(["ENOENT"], () => readFileSync(machinePath(name, "address"), "utf8"));

export function noteAddress(name: string, instance: Instance | undefined): string | undefined {
  // The first is the one that Multipass gave it. The others are the guest's own word.
  const [address = ""] = isUp(instance) ? (instance?.ipv4 ?? []) : [];
  if (!/^\d+(\.\d+){3}$/.test(address)) return void rmSync(machinePath(name, "address"), { force: true });
  if (knownAddress(name) !== address) writePrivately(machinePath(name, "address"), address);
  return address;
}

export function targetOf({ name, details }: Machine, host: string): SshTarget {
  const proxy = details.variables.http_proxy ? ["-R", `127.0.0.1:${PROXY_PORT}:${socketPath(name, "proxy")}`] : [];
  return { ...sshTarget(name, details.key, { host, port: 22 }), keptOptions: proxy };
}
