import { join, relative, resolve } from "node:path";
import { type BytePath, childPath, Folder, toBytePath, toText, userPath } from "@paddock/sys";
import { gitIgnoreRules, type IgnoreSettings, type IsIgnored, patternLines, readPatternLines } from "@paddock/tree";
import { isOn, settingOf } from "./config.ts";
import { expandHome, repositoryConfig, userConfig } from "./config-files.ts";
import { findRepository, type Repository, readSmallFile } from "./repository.ts";

/** The ignore rules that reach a folder from beyond its own .gitignore files. Plain data. */
export interface OuterIgnores extends Required<Pick<IgnoreSettings, "outer" | "ignoreCase">> {
  /** The user's, for every repository. */
  global: BytePath[];
}

const linesOf = (path: string): BytePath[] => patternLines(readSmallFile(path, 16 * 2 ** 20));

export const excludesOf = (repository: Repository): BytePath[] => linesOf(join(repository.commonDir, "info/exclude"));

export function outerIgnores(folder: string, repository: Repository | undefined): OuterIgnores {
  const config = [...userConfig(repository?.gitDir), ...(repository ? repositoryConfig(repository) : [])];
  const named = settingOf(config, "core.excludesfile");
  const global = linesOf(
    named ? resolve(repository?.workTree ?? folder, expandHome(toText(named))) : userPath("CONFIG", "git/ignore"),
  );
  const settings: OuterIgnores = { global, outer: [], ignoreCase: isOn(config, "core.ignorecase") };
  if (!repository || repository.workTree === folder) return settings;

  const prefix = toBytePath(relative(repository.workTree, folder));
  return Folder.with(repository.workTree, (top) => {
    const excludes = excludesOf(repository);
    // A folder that its repository ignores, such as a project below a home folder's dotfiles, stands alone.
    if (gitIgnoreRules(top, { excludesAt: (at) => (at ? undefined : excludes) })(prefix, true)) return settings;
    const steps = prefix.split("/");
    const outer = steps.map((_, depth) => ({
      lines: readPatternLines(top, childPath(steps.slice(0, depth).join("/"), ".gitignore")),
      prefix: steps.slice(depth).join("/"),
    }));
    return { ...settings, outer: [{ lines: excludes, prefix }, ...outer] };
  });
}

/** `excludesAt` gives the own exclude rules of a repository that starts at a folder of the tree. */
export function ignoreRulesWith(
  root: Folder,
  { global, ...settings }: OuterIgnores,
  excludesAt: (folder: BytePath) => BytePath[] | undefined,
): IsIgnored {
  return gitIgnoreRules(root, {
    ...settings,
    excludesAt(folder) {
      const own = excludesAt(folder);
      return own || folder === "" ? [...global, ...(own ?? [])] : undefined;
    },
  });
}

/** What git ignores in a folder, which is opened by its real path. */
export function ignoreRulesOf(root: Folder, repository = findRepository(root.path)): IsIgnored {
  const own = repository?.workTree === root.path ? excludesOf(repository) : undefined;
  return ignoreRulesWith(root, outerIgnores(root.path, repository), (folder) => (folder ? undefined : own));
}
