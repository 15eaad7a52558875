import { fsyncSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure, t } from "@paddock/cli";
import { temporaryName, unless, withFd } from "@paddock/sys";

const FORMAT = 1;

/** Puts a file that only the user can read in place, whole or not at all. */
export function writePrivately(path: string, contents: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const temporary = join(dirname(path), temporaryName());
  try {
    withFd(openSync(temporary, "wx", 0o600), (fd) => {
      writeFileSync(fd, contents);
      fsyncSync(fd);
    });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw Object.assign(error as Error, { path });
  }
}

export const writeStored = (path: string, value: object): void =>
  writePrivately(path, `${JSON.stringify({ format: FORMAT, ...value }, undefined, 2)}\n`);

/** A JSON file of vmctl's state, if it is there. `isSound` may throw, which means no. */
export function readStored<T>(path: string, isSound: (value: T) => unknown, cure?: string): T | undefined {
  const text = unless(["ENOENT", "ENOTDIR"], () => readFileSync(path, "utf8"));
  if (text === undefined) return undefined;
  let format: unknown;
  try {
    const value = JSON.parse(text);
    format = value.format;
    if (format === FORMAT && isSound(value)) return value;
  } catch {
    // The message below says it.
  }
  if (typeof format === "number" && format > FORMAT)
    throw new Failure(path, t`a later release of vmctl wrote this`, t`update vmctl`);
  throw new Failure(path, t`this file is damaged`, cure ?? t`put it back from a backup, or remove it`);
}

export const areTexts = (values: unknown[]): boolean => values.every((value) => typeof value === "string");
