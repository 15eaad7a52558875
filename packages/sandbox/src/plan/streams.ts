import { constants, fstatSync, statSync } from "node:fs";
import { Failure } from "@paddock/cli";
import { DENIED, MISSING, unless } from "@paddock/sys";
import { procLink } from "../kernel/proc.ts";
import { struct, syscall } from "../kernel/syscall.ts";
import type { Policy } from "../policy.ts";
import { decidingRule } from "../rules.ts";
import { DEVICES, type Grant } from "./grants.ts";

export const STREAM_NAMES = ["standard input", "standard output", "standard error"];
const F_GETFL = 3;
const TIOCGWINSZ = 0x5413;

/** A standard stream that has a name in the file system, outside the writable paths. */
export interface Stream {
  fd: number;
  path: string;
  kind: "terminal" | "common device" | "file";
  /** O_RDONLY, O_WRONLY or O_RDWR. */
  mode: number;
  identity: string;
}

export function identityOf(file: number | string): string {
  const { dev, ino } = typeof file === "number" ? fstatSync(file, { bigint: true }) : statSync(file, { bigint: true });
  return `${dev}:${ino}`;
}

export function outsideStreams(policy: Policy): Stream[] {
  return STREAM_NAMES.flatMap((name, fd): Stream[] => {
    const path = procLink(`self/fd/${fd}`);
    if (!path.startsWith("/") || path.startsWith("/memfd:")) return [];
    // From a folder, `..` leads to all of the host's tree.
    if (fstatSync(fd).isDirectory()) throw new Failure(name, "is a folder", "redirect it from a file or a pipe");
    if (decidingRule(policy, path)?.access === "write") return [];
    const isTerminal = syscall("ioctl", fd, TIOCGWINSZ, struct(0)) === 0;
    const kind = DEVICES.includes(path) ? "common device" : isTerminal ? "terminal" : "file";
    return [{ fd, path, kind, mode: syscall("fcntl", fd, F_GETFL) & 3, identity: identityOf(fd) }];
  });
}

/** The path of standard output, if that is a terminal. One from outside a container may share its name with another. */
export const terminalOfOutput = (streams: Stream[]): string | undefined =>
  streams.find(
    ({ fd, kind, path, identity }) =>
      fd === 1 && kind === "terminal" && unless([...MISSING, ...DENIED], () => identityOf(path)) === identity,
  )?.path;

/** Lets /dev/stdin and the like be opened again, for no more than the stream itself is open for. */
export const streamGrants = (streams: Stream[]): Grant[] =>
  streams.flatMap(({ fd, mode }): Grant[] => [
    ...(mode === constants.O_WRONLY ? [] : [{ path: fd, rights: "input" } as const]),
    ...(mode === constants.O_RDONLY ? [] : [{ path: fd, rights: "output" } as const]),
  ]);
