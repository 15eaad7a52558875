import { getSystemErrorMap } from "node:util";
import type Koffi from "koffi";

export const isMac = process.platform === "darwin";

// biome-ignore lint/suspicious/noExplicitAny: the C prototype is what types a foreign call
export type NativeCall<Result = number> = (...args: any[]) => Result;

let loaded: { koffi: typeof Koffi; library: ReturnType<typeof Koffi.load> } | undefined;

// Loading koffi costs a third of Node's own start, so `--help` and usage errors go without it.
function load(): NonNullable<typeof loaded> {
  if (!loaded) {
    const koffi: typeof Koffi = require("koffi");
    loaded = { koffi, library: koffi.load(null) };
  }
  return loaded;
}

export const koffi = (): typeof Koffi => load().koffi;

/** Declares a function of the C library by its prototype. It is bound at its first call. */
export function native<Result = number>(prototype: string): NativeCall<Result> {
  let bound: NativeCall<Result> | undefined;
  return (...args) => {
    bound ??= load().library.func(prototype);
    return bound(...args);
  };
}

/** The error number that the last foreign call on this thread left. */
export const errno = (): number => load().koffi.errno();

let errors: ReturnType<typeof getSystemErrorMap> | undefined;

/** An error shaped like those of `node:fs`, so that callers treat both alike. */
export function systemError(syscall: string, path?: string, number = errno()): NodeJS.ErrnoException {
  errors ??= getSystemErrorMap();
  const [code, text] = errors.get(-number) ?? [`errno ${number}`, `system error ${number}`];
  return Object.assign(new Error(`${code}: ${text}, ${syscall}`), { code, errno: -number, syscall, path });
}

/** Passes on the result of a foreign call, or throws the error that a negative one stands for. */
export function checked(result: number, syscall: string, path?: string): number {
  if (result < 0) throw systemError(syscall, path);
  return result;
}

export function hasCode(error: unknown, ...codes: string[]): error is NodeJS.ErrnoException {
  return error instanceof Error && codes.includes((error as NodeJS.ErrnoException).code ?? "");
}

/** The result of `action`, or undefined where it fails with one of `codes`. */
export function unless<T>(codes: string[], action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  }
}

/** The ways in which a path leads nowhere. A link that is not followed gives the last two. */
export const MISSING = ["ENOENT", "ENOTDIR", "ELOOP"];
export const DENIED = ["EACCES", "EPERM"];
