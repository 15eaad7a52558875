import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { toBytePath, toText, userPath } from "@paddock/sys";
import { compilePatterns } from "@paddock/tree";
import { isOn, parseConfig, type Setting } from "./config.ts";
import { type Repository, readSmallFile } from "./repository.ts";

const MAX_CONFIG = 64 * 2 ** 20;
const MAX_INCLUDE_DEPTH = 10;

export const expandHome = (path: string): string => path.replace(/^~(?=\/)/, () => homedir());

/** The settings in one file; none where it is missing. Includes are not followed. */
export const readConfig = (path: string): Setting[] =>
  parseConfig(readSmallFile(path, MAX_CONFIG) ?? Buffer.alloc(0), path);

/** A repository's own settings, with those of its work tree. Includes are not followed. */
export function repositoryConfig({ gitDir, commonDir }: Repository): Setting[] {
  const settings = readConfig(join(commonDir, "config"));
  if (!isOn(settings, "extensions.worktreeconfig")) return settings;
  return [...settings, ...readConfig(join(gitDir, "config.worktree"))];
}

function isIncluded(key: string, file: string, gitDir: string | undefined): boolean {
  if (key === "include.path") return true;
  const [, anyCase, written] = key.match(/^includeif\.gitdir(\/i)?:(.+)\.path$/) ?? [];
  if (!written || !gitDir) return false;
  const pattern = expandHome(toText(written))
    .replace(/^\.(?=\/)/, () => dirname(file))
    .replace(/^(?!\/)/, "**/")
    .replace(/\/$/, "/**");
  return compilePatterns([toBytePath(pattern)], anyCase !== undefined)(toBytePath(gitDir).slice(1), false) === true;
}

function readWithIncludes(file: string, gitDir: string | undefined, depth = 0): Setting[] {
  return readConfig(file).flatMap((setting) =>
    setting.value && depth < MAX_INCLUDE_DEPTH && isIncluded(setting.key, file, gitDir)
      ? readWithIncludes(resolve(dirname(file), expandHome(toText(setting.value))), gitDir, depth + 1)
      : [setting],
  );
}

/** The system's and the user's settings as they apply in a repository. Of conditional includes, only `gitdir` ones count. */
export function userConfig(gitDir?: string): Setting[] {
  const { GIT_CONFIG_NOSYSTEM, GIT_CONFIG_SYSTEM = "/etc/gitconfig", GIT_CONFIG_GLOBAL } = process.env;
  return [
    ...(GIT_CONFIG_NOSYSTEM ? [] : [GIT_CONFIG_SYSTEM]),
    ...(GIT_CONFIG_GLOBAL ? [GIT_CONFIG_GLOBAL] : [userPath("CONFIG", "git/config"), join(homedir(), ".gitconfig")]),
  ].flatMap((file) => readWithIncludes(file, gitDir));
}
