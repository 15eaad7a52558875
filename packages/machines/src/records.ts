import { closeSync, mkdirSync, openSync, readdirSync, rmSync } from "node:fs";
import { Failure, t } from "@paddock/cli";
import { tryLock, unless, userPath } from "@paddock/sys";
import type { DriverName, Share, State } from "./driver.ts";
import { areTexts, readStored, writeStored } from "./stored.ts";

const LOCK_RETRY_MS = 50;

/** What vmctl knows of a machine that it made or adopted. `Details` is the driver's own part. */
export interface MachineRecord<Details = unknown> {
  name: string;
  driver: DriverName;
  /** False from before anything is made until the machine first takes commands, and again while it is destroyed. */
  isFinished: boolean;
  resources: State["resources"];
  shares: Share[];
  saves: string[];
  details: Details;
}

export const statePath = (...names: string[]): string => userPath("STATE", "vmctl", ...names);

export const NAME = /^[A-Za-z0-9][\w.-]{0,62}$/;
export const nameRule = (): string =>
  t`use up to 63 Latin letters, digits, dots, hyphens and underscores, and begin with a letter or a digit`;

/** The name of a machine, a save or an image. It becomes a file name and a word of other programs. */
export function checkedName(name: string): string {
  if (NAME.test(name)) return name;
  throw new Failure(name, t`not a usable name`, nameRule());
}

/** A path in the machine's own folder, which goes when the machine does. */
export const machinePath = (name: string, ...names: string[]): string =>
  statePath("machines", checkedName(name), ...names);

export const isShare = ({ source, target, isReadOnly, guestLocal }: Share): boolean =>
  areTexts([source, target]) && areTexts(guestLocal) && typeof isReadOnly === "boolean";

export function readRecord<Details = unknown>(name: string): MachineRecord<Details> | undefined {
  const isSound = (record: MachineRecord<Details>) =>
    record.name === name &&
    ["qemu", "multipass", "podman"].includes(record.driver) &&
    record.resources.constructor === Object &&
    record.shares.every(isShare) &&
    areTexts(record.saves) &&
    areTexts([(record.details as { key: unknown }).key]);
  const cure = t`put it back from a backup, or remove its folder`;
  return readStored(machinePath(name, "machine.json"), isSound, cure);
}

export const writeRecord = (record: MachineRecord): void =>
  writeStored(machinePath(record.name, "machine.json"), record);

/** For a note that only helps after a kill. A full disk must not keep a machine from being stopped or destroyed. */
export const writeRecordIfRoom = (record: MachineRecord): void =>
  unless(["ENOSPC", "EDQUOT"], () => writeRecord(record));

/** Removes the machine's folder. The record goes last, so that an interrupted removal can be repeated. */
export function removeRecord(name: string): void {
  for (const entry of unless(["ENOENT"], () => readdirSync(machinePath(name))) ?? []) {
    if (entry !== "machine.json") rmSync(machinePath(name, entry), { recursive: true, force: true });
  }
  rmSync(machinePath(name), { recursive: true, force: true });
}

export function allRecords(): MachineRecord[] {
  const names = unless(["ENOENT"], () => readdirSync(statePath("machines"))) ?? [];
  return names
    .filter((name) => NAME.test(name))
    .sort()
    .flatMap((name) => readRecord(name) ?? []);
}

/** The record, if there is one. Fails where another driver made the machine. */
export function recordOf<Details>(driver: DriverName, name: string): MachineRecord<Details> | undefined {
  const record = readRecord<Details>(name);
  if (!record || record.driver === driver) return record;
  throw new Failure(
    name,
    t`the ${record.driver} driver made this machine, not the ${driver} driver`,
    t`set its driver to ${record.driver}, or give the new machine another name`,
  );
}

/** The record of a machine that is ready for use. */
export function finishedRecord<Details>(driver: DriverName, name: string): MachineRecord<Details> {
  const record = recordOf<Details>(driver, name);
  if (record?.isFinished) return record;
  const problem = record ? t`the machine was not finished` : t`vmctl has made no machine of this name`;
  throw new Failure(name, problem, t`make it with \`vmctl create ${name}\``);
}

export const notRunning = (name: string): Failure =>
  new Failure(name, t`the machine is not running`, t`start it with \`vmctl start ${name}\``);

/** Ten letters and digits that nothing else has. */
export const newId = (): string => Math.random().toString(36).slice(2, 12).padEnd(10, "0");

/** A machine's state, from its record and from whether it runs. */
export function stateOf(record: MachineRecord | undefined, isRunning: boolean): State {
  if (!record) return { status: "absent", isOurs: true, resources: {}, shares: [], saves: [] };
  const { isFinished, resources, shares, saves } = record;
  return {
    status: isFinished ? (isRunning ? "running" : "stopped") : "unfinished",
    isOurs: true,
    resources,
    shares,
    saves,
  };
}

/** Runs `action` while no other holds the lock of this name. It cannot be taken again from within `action`. */
export async function withLock<T>(name: string, action: () => Promise<T>): Promise<T> {
  // The files stay: after a removal, two processes could each lock a file of their own.
  mkdirSync(statePath("locks"), { recursive: true, mode: 0o700 });
  const fd = openSync(statePath("locks", name), "a", 0o600);
  try {
    // A blocking call would stop the holder too, where that is another task of this process.
    while (!tryLock(fd, "exclusive")) await new Promise((wake) => setTimeout(wake, LOCK_RETRY_MS));
    return await action();
  } finally {
    closeSync(fd);
  }
}

export const withMachineLock = async <T>(name: string, action: () => Promise<T>): Promise<T> =>
  withLock(`machine-${checkedName(name)}`, action);
