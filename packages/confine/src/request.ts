import type { BridgeSettings } from "@paddock/bridges";
import { type Call, UsageError } from "@paddock/cli";
import type { SecretDefinition } from "@paddock/proxy";
import type { command } from "./command.ts";
import type { Typed } from "./grants.ts";
import { type Net, netOf } from "./net-words.ts";

/** A run, as the user asks for it on the command line and in config files. */
export interface Request {
  /** The command line's own part. */
  typed: Call<typeof command>["options"];
  /** The config files that have a say. */
  configs: readonly string[];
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
  net: Net;
  /** The values of `--port`. */
  ports: readonly string[];
  /** The names of the secrets to use. */
  secrets: readonly string[];
  /** The secrets that the user's config defines, by name. */
  secretSources: Record<string, SecretDefinition>;
  /** The bridges that the user turned on. */
  bridges: readonly string[];
  bridgeSettings: BridgeSettings | undefined;
  /** The program that judges each of an agent's shell commands. */
  guard: string[] | undefined;
  /** A shell command for each new fork. */
  setup: string | undefined;
  /** The programs of the prepare hooks, by name. */
  hooks: Record<string, string>;
  /** The contents of the files that hooks have answered with, by the variable that is to name each. */
  hookFiles: Record<string, string>;
}

/** What the command line alone asks for. */
export function readRequest({ options, rest, given }: Call<typeof command>, env: NodeJS.ProcessEnv): Request {
  for (const rivals of [
    ["name", "rm", "dir"],
    ["explain", "why", "try-hook", "check-answer", "trust"],
  ]) {
    const [first, second] = rivals.filter((name) => given.has(name));
    if (second) throw new UsageError(`--${second}`, `does not go with --${first}`);
  }
  return {
    typed: options,
    configs: [],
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
    net: options.net.length > 0 ? netOf(options.net) : "open",
    ports: options.port,
    secrets: options.secret,
    secretSources: {},
    bridges: options.allow,
    bridgeSettings: undefined,
    guard: undefined,
    setup: undefined,
    hooks: {},
    hookFiles: {},
  };
}
