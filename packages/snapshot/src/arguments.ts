import { basename, dirname, isAbsolute, join, relative } from "node:path";
import { Failure, toDuration, UsageError } from "@paddock/cli";
import { absolutePath, type Place, problemWithPattern, type Settings, type Whereabouts } from "@paddock/store";
import { type BytePath, isWithin, toBytePath, unless } from "@paddock/sys";
import type { SnapshotCall } from "./command.ts";

const DAY = 86_400_000;

export function parseInterval(text: string): number {
  const interval = toDuration(/^\s*\d+(\.\d+)?\s*$/.test(text) ? `${text}m` : text);
  if (interval && interval <= 366 * DAY) return interval;
  const problem = interval === undefined ? "is not a length of time" : "is not between zero and a year";
  throw new UsageError("--every", `${text} ${problem}`, "write it like 30s, 5m, 1h30m, or as a number of minutes");
}

/** A bare number is refused: read as bytes, `--max-size 10` would empty the store. */
function parseSize(text: string): number | null {
  if (text.trim().toLowerCase() === "none") return null;
  const [, amount, unit = ""] = /^\s*(\d+(?:\.\d+)?) *(?:b|([kmgt])(?:i?b)?)\s*$/i.exec(text) ?? [];
  const size = Math.floor(Number(amount) * 1024 ** (unit ? "kmgt".indexOf(unit.toLowerCase()) + 1 : 0));
  if (size > 0) return size;
  throw new UsageError("--max-size", `${text} is not a size`, "write it with a unit, like 500M or 10G, or write none");
}

function parseKeep(text: string): number {
  if (/^\s*\d{1,9}\s*$/.test(text) && Number(text) >= 1) return Number(text);
  throw new UsageError("--keep", `${text} is not a whole number of at least 1`);
}

function parseMethod(text: string): Settings["method"] {
  const method = text.trim().toLowerCase();
  if (method === "thin" || method === "tail") return method;
  throw new UsageError("--method", `${text} is neither thin nor tail`);
}

/** The settings that were given, and no others. */
export function settingsOf({ options }: SnapshotCall): Partial<Settings> {
  const { keep, method, "max-size": maxSize, exclude, "no-exclude": forgets } = options;
  if (forgets && exclude.length > 0) throw new UsageError("--no-exclude", "does not go with --exclude");
  for (const pattern of exclude) {
    const problem = problemWithPattern(pattern);
    if (problem) throw new UsageError("--exclude", `${pattern} ${problem}`);
  }
  return {
    ...(keep !== undefined && { keep: parseKeep(keep) }),
    ...(method !== undefined && { method: parseMethod(method) }),
    ...(maxSize !== undefined && { maxSize: parseSize(maxSize) }),
    ...((forgets || exclude.length > 0) && { exclude }),
  };
}

export const isHereGone = (): boolean => unless(["ENOENT"], () => process.cwd()) === undefined;

/** The shell still knows the name of a current folder that has been deleted. */
export function whereaboutsOf({ options }: SnapshotCall, source = options.directory): Whereabouts {
  if (!isHereGone()) return { here: process.cwd(), source, store: options.to };
  const here = process.env.PWD ?? "";
  const named = [source, options.to].filter((path) => path !== undefined);
  if (!isAbsolute(here) && !(named.length > 0 && named.every(isAbsolute))) {
    throw new Failure("", "the current folder is gone", "name the project with -C and its whole path");
  }
  return { here: absolutePath("/", here), source, store: options.to };
}

/** A path as the user typed it: from here if that is in the source, and otherwise from the source's top. */
export function pathInSource({ source }: Place, where: Whereabouts, typed: string): BytePath {
  if (typed === "") throw new UsageError("''", "is not a path");
  const { here } = where;
  const start = where.source === undefined && isWithin(here, source) ? here : source;
  const written = isAbsolute(typed) ? join(typed) : join(start, typed);
  // Links are followed only on the way to the source. Inside it they are things to restore.
  const resolve = (path: string): string => {
    const above = path === "/" ? path : resolve(dirname(path));
    return isWithin(above, source) ? join(above, basename(path)) : absolutePath(above, basename(path));
  };
  const path = resolve(written);
  if (!isWithin(path, source)) throw new UsageError(typed, `is outside ${source}`);
  return toBytePath(relative(source, path));
}
