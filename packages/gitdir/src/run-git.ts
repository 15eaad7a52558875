import { Failure, t } from "@paddock/cli";
import { hasCode } from "@paddock/sys";

export interface GitOptions {
  input?: string;
  /** A descriptor that takes the output instead. */
  output?: number;
  /** Statuses other than 0 that are an answer. */
  accept?: number[];
  env?: Record<string, string>;
}

/** Git's output, one character to a byte. */
export type Git = (args: string[], options?: GitOptions) => string;

export class GitFailure extends Failure {}

/** Runs git in a git folder whose configuration we wrote, with no other configuration and no way to a network. */
export function gitIn(gitDir: string, extraEnv: Record<string, string> = {}): Git {
  const env = {
    PATH: process.env.PATH,
    LC_ALL: "C",
    GIT_DIR: gitDir,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_NO_REPLACE_OBJECTS: "1",
    GIT_ALLOW_PROTOCOL: "",
    ...extraEnv,
  };
  return (args, { input = "", output, accept = [], ...options } = {}) => {
    const { spawnSync }: typeof import("node:child_process") = require("node:child_process");
    const result = spawnSync("git", args, {
      cwd: gitDir,
      env: { ...env, ...options.env },
      input: Buffer.from(input, "latin1"),
      stdio: ["pipe", output ?? "pipe", "pipe"],
      maxBuffer: 2 ** 28,
    });
    if (hasCode(result.error, "ENOENT")) throw new Failure("git", t`is not installed`, t`install it, then try again`);
    if (result.status === 0 || accept.includes(result.status ?? -1)) return result.stdout?.toString("latin1") ?? "";
    throw new GitFailure(
      `git ${args[0]}`,
      result.stderr?.toString().trim().split("\n")[0] || `${result.error ?? "failed"}`,
    );
  };
}

export const outputLines = (output: string): string[] => output.split("\n").filter(Boolean);

/** A path as an entry of git's list of alternates. */
export const quotedAlternate = (path: string): string =>
  /^["#]|[\n:]/.test(path) ? `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"` : path;
