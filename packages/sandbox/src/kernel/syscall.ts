import { constants } from "node:os";
import { errno, koffi, native, systemError } from "@paddock/sys";
import { numberOf, type SyscallName } from "./numbers.ts";

export const { errno: E, signals: SIG } = constants;
export const O_PATH = 0x200000;

/** A string is passed as UTF-8 with a NUL at its end. */
export type Argument = number | bigint | string | ArrayBufferView;

const raw = native<number | bigint>("long syscall(long, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t)");

export const addressOf = (memory: ArrayBufferView): bigint => koffi().address(memory);

/** A structure whose fields all take 64 bits. It keeps the memory that it points to from being collected. */
export function struct(...fields: (number | bigint | ArrayBufferView)[]): BigInt64Array {
  const words = BigInt64Array.from(fields, (field) => (typeof field === "object" ? addressOf(field) : BigInt(field)));
  return Object.assign(words, { fields });
}

const held: Argument[] = [];

function toWord(argument: Argument = 0): number | bigint {
  if (typeof argument === "number" || typeof argument === "bigint") return argument;
  const memory = typeof argument === "string" ? Buffer.from(`${argument}\0`) : argument;
  held.push(memory);
  return addressOf(memory);
}

/** Makes a system call. As in the kernel, a failure is the negated error number. */
export function syscall(name: SyscallName, ...args: Argument[]): number {
  const [a, b, c, d, e, f] = args;
  const result = Number(raw(numberOf(name), toWord(a), toWord(b), toWord(c), toWord(d), toWord(e), toWord(f)));
  held.length = 0;
  return result < 0 ? -errno() : result;
}

/** Makes a system call that has to succeed. */
export function must(name: SyscallName, ...args: Argument[]): number {
  const result = syscall(name, ...args);
  if (result < 0) throw systemError(name, undefined, -result);
  return result;
}

export const close = (fd: number): void => void syscall("close", fd);

export function memoryFile(name: string): number {
  const MFD_CLOEXEC = 1;
  return must("memfd_create", name, MFD_CLOEXEC);
}

/** A path that leads to the very file that is open as `fd`, whatever has become of its name. */
export const pathToFd = (fd: number): string => `/proc/self/fd/${fd}`;
