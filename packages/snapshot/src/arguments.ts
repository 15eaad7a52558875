import { readFileSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import { Failure, toDuration, UsageError } from "@paddock/cli";
import { absolutePath, type Place, problemWithPattern, type Settings, type Whereabouts } from "@paddock/store";
import { type BytePath, isWithin, toBytePath, toText, unless } from "@paddock/sys";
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
  if (size > 0 && Number.isSafeInteger(size)) return size;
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

const NOT_UTF8 = "\ufffd";

/** The last words of the command line that were `operands`, as bytes. Node replaces those that are not UTF-8. */
function bytesOf(operands: string[]): BytePath[] {
  const read = () => readFileSync("/proc/self/cmdline", "latin1").split("\0");
  const words = (operands.some((one) => one.includes(NOT_UTF8)) && unless(["ENOENT"], read)) || [];
  function take(operand: string): BytePath {
    const at = words.findLastIndex((word) => toText(word) === operand);
    return at < 0 ? toBytePath(operand) : (words.splice(at)[0] as BytePath);
  }
  return operands.toReversed().map(take).reverse();
}

/** Paths as the user typed them: from here if that is in the source, and otherwise from the source's top. */
export function pathsInSource(place: Place, where: Whereabouts, operands: string[]): BytePath[] {
  const source = toBytePath(place.source);
  const here =
    (where.here.includes(NOT_UTF8) && unless(["ENOENT"], () => realpathSync.native(".", "latin1"))) ||
    toBytePath(where.here);
  const start = where.source === undefined && isWithin(here, source) ? here : source;
  // Links are followed only on the way to the source. Inside it they are things to restore.
  function resolve(path: BytePath): BytePath {
    if (isWithin(path, source)) return path;
    const above = path === "/" ? path : resolve(dirname(path));
    if (isWithin(above, source)) return join(above, basename(path));
    return toBytePath(absolutePath(toText(above), toText(basename(path))));
  }
  return bytesOf(operands).map((typed) => {
    if (typed === "") throw new UsageError("''", "is not a path");
    const path = resolve(isAbsolute(typed) ? join(typed) : join(start, typed));
    if (!isWithin(path, source)) throw new UsageError(toText(typed), `is outside ${place.source}`);
    return relative(source, path);
  });
}
