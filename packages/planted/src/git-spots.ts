import { dirname, join, resolve } from "node:path";
import { expandHome, type Repository, readConfig, type Setting } from "@paddock/gitdir";
import { type BytePath, isFolder, lastName, parentPath, toText, userPath } from "@paddock/sys";
import type { Tree } from "@paddock/tree";
import { isCode, type Kind, type Spots } from "./spots.ts";

const IN_GIT_FOLDER: Record<string, Kind> = {
  config: "git-config",
  "config.worktree": "git-config",
  commondir: "git-common",
  hooks: "code",
  "objects/info/alternates": "git-alternates",
  "rebase-merge/git-rebase-todo": "git-steps",
  "sequencer/todo": "git-steps",
  "rebase-merge/strategy": "git-options",
  "rebase-apply/apply-opt": "git-options",
  "sequencer/opts": "git-config",
};

/** As githooks(5) lists them, less those that only a server runs. */
export const HOOK_NAMES = `applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg
  commit-msg post-commit pre-rebase post-checkout post-merge pre-push reference-transaction pre-auto-gc post-rewrite
  sendemail-validate post-index-change`.split(/\s+/);

/** Where the hooks of husky, pre-commit and lefthook look up what to run. */
export const HOOK_MANAGER_FILES = [
  ...[".husky", ".pre-commit-config.yaml", ".lefthook", ".lefthook-local"],
  ...["lefthook", ".lefthook", "lefthook-local", ".lefthook-local"].flatMap((name) => [`${name}.yml`, `${name}.yaml`]),
];

const NAMES_A_PROGRAM =
  /^(core\.(fsmonitor|pager|editor|sshcommand|askpass)|sequence\.editor|diff\.external|gpg\..*program|credential\..*helper|hook\..+\.command|filter\..+\.(clean|smudge|process)|diff\..+\.(textconv|command)|merge\..+\.driver)$/;
const MAX_INCLUDE_DEPTH = 10;
export const GIT_FOLDER_MARKS = ["head", "objects", "refs", "commondir"];

export function addGitFolderSpots(spots: Spots, gitFolder: BytePath): void {
  if (isCode(spots, gitFolder)) return;
  for (const [name, kind] of Object.entries(IN_GIT_FOLDER)) spots.set(`${gitFolder}/${name}`, { kind });
}

/** The folders of a scan that git would take for a repository, and those in which it would find a `.git`. */
export function findGitFolders(tree: Tree): { gitFolders: Set<BytePath>; dotGits: BytePath[] } {
  const gitFolders = new Set<BytePath>();
  const dotGits: BytePath[] = [];
  const marks = new Map<BytePath, string[]>();
  for (const [path, stat] of tree) {
    const name = lastName(path).toLowerCase();
    if (name === ".git") dotGits.push(path);
    else if (GIT_FOLDER_MARKS.includes(name))
      marks.set(parentPath(path), [...(marks.get(parentPath(path)) ?? []), name]);
    if (name === ".git" && isFolder(stat)) gitFolders.add(path);
  }
  for (const [folder, names] of marks) {
    const has = (name: string) => names.includes(name);
    if (has("head") && (has("commondir") || (has("objects") && has("refs")))) gitFolders.add(folder);
  }
  return { gitFolders, dotGits };
}

/** A file's settings with those of all that it may include, whatever the condition. Each file goes into `files`. */
function withIncludes(file: string, files: Set<string>, depth = 0): Setting[] {
  if (files.has(file) || depth > MAX_INCLUDE_DEPTH) return [];
  files.add(file);
  let settings: Setting[];
  try {
    settings = readConfig(file);
  } catch {
    return []; // Git refuses to work with such a file.
  }
  return settings.flatMap((setting) =>
    setting.value && /^include(if\..+)?\.path$/.test(setting.key)
      ? withIncludes(resolve(dirname(file), expandHome(toText(setting.value))), files, depth + 1)
      : [setting],
  );
}

/** What some configuration makes git run or read. Relative paths start at a work tree. */
export interface Configured {
  files: Set<string>;
  code: Set<string>;
}

export function configuredBy(files: string[]): Configured {
  const found: Configured = { files: new Set(), code: new Set() };
  for (const { key, value } of files.flatMap((file) => withIncludes(file, found.files))) {
    const text = expandHome(toText(value ?? ""));
    if (key === "init.templatedir" && text) found.code.add(text);
    if (key === "core.hookspath" && text) {
      const isTop = /^\.\/?$/.test(text);
      for (const path of isTop ? HOOK_NAMES : [text]) found.code.add(path);
    }
    if (!NAMES_A_PROGRAM.test(key)) continue;
    // The program, or the script that an interpreter is given.
    const words = text.replace(/^!|["']/g, "").split(/\s+/, 2);
    for (const word of words) if (/^[^-].*(\/[^/.][^/]*|\.\w+)$/.test(word)) found.code.add(expandHome(word));
  }
  return found;
}

export const userConfigFiles = (home: string, env: NodeJS.ProcessEnv): string[] =>
  env.GIT_CONFIG_GLOBAL ? [env.GIT_CONFIG_GLOBAL] : [userPath("CONFIG", "git/config"), join(home, ".gitconfig")];

export const configFilesOf = ({ gitDir, commonDir }: Repository): string[] => [
  join(commonDir, "config"),
  join(gitDir, "config.worktree"),
];
