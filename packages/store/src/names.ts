import { type BytePath, uniqueName } from "@paddock/sys";

const OWN = /^(\d{4}-\d\d-\d\d)T(\d\d)-(\d\d)-(\d\d\.\d{3})Z$/;
const AGSEKIT = /^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)$/;

/** FAT has no colons, and scp and rsync take what precedes one for a host. */
const nameAt = (time: number): string => new Date(time).toISOString().replaceAll(":", "-");

export const isOwnName = (name: string): boolean => OWN.test(name) && timeOfName(name) !== undefined;

/** The time that a snapshot's name spells, or undefined for any other name. agsekit's names are in local time. */
export function timeOfName(name: string): number | undefined {
  const iso = name.replace(OWN, "$1T$2:$3:$4Z").replace(AGSEKIT, "$1-$2-$3T$4:$5:$6");
  const time = iso === name ? Number.NaN : Date.parse(iso);
  return Number.isNaN(time) ? undefined : time;
}

/** A name that sorts after all of ours among `names`, even where the clock has gone back. */
export const nextName = (names: readonly string[], now: number): string =>
  nameAt(names.filter(isOwnName).reduce((time, name) => Math.max(time, (timeOfName(name) ?? 0) + 1), now));

export const isTemporary = (name: BytePath): boolean => /^\.paddock-\d+-\w+\.tmp$/.test(name);

/** For a folder in which a restore gathers files. */
export const stageName = (): BytePath => `.paddock-${uniqueName()}.restoring`;
export const isStage = (name: BytePath): boolean => /^\.paddock-\d+-\w+\.restoring$/.test(name);
