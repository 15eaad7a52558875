import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** A process can end at any moment, and each file of /proc has its own way of saying so. */
function ifAlive<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const procText = (path: string): string => ifAlive(() => readFileSync(`/proc/${path}`, "utf8")) ?? "";
export const procLink = (path: string): string => ifAlive(() => readlinkSync(`/proc/${path}`)) ?? "";
export const procNumbers = (path: string): number[] =>
  (ifAlive(() => readdirSync(`/proc/${path}`)) ?? []).map(Number).filter(Number.isInteger);

/** The value on the line `name:` of a file such as status or fdinfo. */
export const fieldOf = (text: string, name: string): string | undefined =>
  new RegExp(`^${name}:\\s*(.*)`, "m").exec(text)?.[1];

export const signalSet = (status: string, name: string): bigint => BigInt(`0x${fieldOf(status, name) ?? 0}`);

export interface Process {
  pid: number;
  state: string;
  parent: number;
  group: number;
  /** In clock ticks since boot. */
  started: number;
}

export function processOf(pid: number): Process | undefined {
  const text = procText(`${pid}/stat`);
  // The name before the fields is the process's own choice, and may hold brackets and spaces.
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  const [state, parent, group] = fields;
  return state ? { pid, state, parent: Number(parent), group: Number(group), started: Number(fields[19]) } : undefined;
}
