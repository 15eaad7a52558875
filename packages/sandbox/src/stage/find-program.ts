import { existsSync } from "node:fs";
import { Failure, toFailure } from "@paddock/cli";
import { systemError } from "@paddock/sys";
import type { Program } from "../kernel/spawn.ts";
import { E } from "../kernel/syscall.ts";
import type { Policy } from "../policy.ts";

const NOT_EXECUTABLE = 126;
const NOT_FOUND = 127;
const ABSENT = [E.ENOENT, E.ENOTDIR];

/** Searches the command's own PATH as a shell does. `start` returns a negated error number where it fails. */
export function findAndStart(
  { command, env }: Pick<Policy, "command" | "env">,
  start: (program: Program) => number,
): number {
  const [name = "", ...args] = command;
  const folders = name ? (env.PATH ?? "/usr/local/bin:/usr/bin:/bin").split(":") : [];
  const files = name.includes("/") ? [name] : folders.map((folder) => `${folder || "."}/${name}`);
  let refusal: number | undefined;
  // A folder on PATH that cannot be searched says nothing about the command.
  for (const file of files.filter((each) => each === name || existsSync(each))) {
    let result = start({ file, argv: command, env });
    if (result === -E.ENOEXEC) result = start({ file: "/bin/sh", argv: ["sh", file, ...args], env });
    if (result >= 0) return result;
    if (!ABSENT.includes(-result)) refusal ??= -result;
  }
  if (refusal === undefined) throw new Failure(name, "command not found", undefined, NOT_FOUND);
  throw new Failure(name, toFailure(systemError("execve", name, refusal)).problem, undefined, NOT_EXECUTABLE);
}
