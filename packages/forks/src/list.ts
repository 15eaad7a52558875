import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure } from "@paddock/cli";
import { DENIED, Folder, MISSING, toText, unless } from "@paddock/sys";
import { forksElsewhere } from "./elsewhere.ts";
import { type Fork, openFork } from "./fork.ts";
import { baseOf, forkNameOf } from "./layout.ts";
import { locateSource, readRecord } from "./record.ts";

const inNaturalOrder = (a: string, b: string): number => {
  const [left, right] = [a, b].map((text) => text.replace(/\d+/g, (digits) => digits.padStart(20, "0"))) as [
    string,
    string,
  ];
  return left < right ? -1 : left > right ? 1 : 0;
};

/** Where there may be a fork of this source, going by the names of bases. The fork itself may be gone. */
export function forkPathsOf(source: string): string[] {
  const parent = dirname(source);
  const names = unless([...MISSING, ...DENIED], () => Folder.with(parent, (folder) => folder.list(""))) ?? [];
  const beside = names.flatMap((name) => forkNameOf(toText(name)) ?? []).map((name) => join(parent, name));
  return [...new Set([...beside, ...forksElsewhere()])].sort(inNaturalOrder);
}

/** Whether the base for this path records this source. One that cannot be read is an error only if its name says so. */
export function isForkOf(source: string, path: string): boolean {
  try {
    const record = unless([...MISSING, ...DENIED], () => Folder.with(baseOf(path), readRecord));
    return record !== undefined && locateSource(path, record) === source;
  } catch (error) {
    if (error instanceof Failure && !path.startsWith(`${source}.`)) return false;
    throw error;
  }
}

/** The forks of a source. With `onError`, one that cannot be opened does not hide the others. */
export function listForks(source: string, onError?: (error: unknown) => void): Fork[] {
  return forkPathsOf(source).flatMap((path) => {
    try {
      return existsSync(path) && isForkOf(source, path) ? [openFork(path)] : [];
    } catch (error) {
      if (!onError) throw error;
      onError(error);
      return [];
    }
  });
}
