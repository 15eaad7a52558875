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

const PLENTY = 2 ** 31;

/**
 * The hard limit on file locks, which Linux keeps but does not enforce. A process without capabilities can only lower
 * it and hands it to its children, so a sandbox lowers it to tell its processes from all others.
 */
export function badgeOf(pid: number | "self"): number {
  const limit = /^Max file locks +\S+ +(\d+)/m.exec(procText(`${pid}/limits`))?.[1];
  return Math.min(Number(limit ?? PLENTY), PLENTY);
}
