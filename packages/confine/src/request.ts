import { allowOnly, type Call, UsageError } from "@paddock/cli";
import type { command } from "./command.ts";
import type { Typed } from "./grants.ts";

/** A run, as the user asks for it. */
export interface Request {
  paths: Typed;
  /** The values of `-e`. */
  variables: readonly string[];
  /** Of the fork. */
  name: string | undefined;
  /** The folder to work in instead of a fork. */
  dir: string | undefined;
  removes: boolean;
  command: string[];
  isDefaultCommand: boolean;
}

export function readRequest(call: Call<typeof command>, env: NodeJS.ProcessEnv): Request {
  const { options, rest, given } = call;
  for (const form of ["doctor", "accept"].filter((name) => given.has(name))) {
    allowOnly(call, `--${form}`, [form]);
    if (rest?.[0] !== undefined) throw new UsageError(rest[0], `--${form} runs no command`);
  }
  for (const rivals of [
    ["name", "rm", "dir"],
    ["explain", "why"],
  ]) {
    const [first, second] = rivals.filter((name) => given.has(name));
    if (second) throw new UsageError(`--${second}`, `does not go with --${first}`);
  }
  return {
    paths: options,
    variables: options.env,
    name: options.name,
    dir: options.dir,
    removes: options.rm,
    command: rest?.length ? rest : [env.SHELL || "/bin/sh"],
    isDefaultCommand: !rest?.length,
  };
}
