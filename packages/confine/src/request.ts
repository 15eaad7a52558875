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
  /** The value of `-p`. */
  profile: string | undefined;
  isYolo: boolean;
  isLockdown: boolean;
  /** Hosts, sets and `agent`. No word means none. */
  net: "open" | string[];
  /** The values of `--port`. */
  ports: readonly string[];
  /** The names of the secrets to use. */
  secrets: readonly string[];
  /** The secrets that the user's config defines, by name. */
  secretSources: Record<string, unknown>;
  /** The bridges that the user turned on. */
  bridges: readonly string[];
  bridgeSettings: unknown;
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
  const words = options.net.flatMap((list) => list.split(","));
  return {
    paths: options,
    variables: options.env,
    name: options.name,
    dir: options.dir,
    removes: options.rm,
    command: rest?.length ? rest : [env.SHELL || "/bin/sh"],
    isDefaultCommand: !rest?.length,
    profile: options.profile,
    isYolo: options.yolo,
    isLockdown: options.lockdown,
    net: words.length === 0 || words.includes("open") ? "open" : words.filter((word) => word !== "none"),
    ports: options.port,
    secrets: options.secret,
    secretSources: {},
    bridges: options.allow,
    bridgeSettings: undefined,
  };
}
