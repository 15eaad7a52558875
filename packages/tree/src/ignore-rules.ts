import { type BytePath, childPath, DENIED, type Folder, lastName, parentPath, readFile, unless } from "@paddock/sys";
import ignore from "ignore";

/** What the last matching line says of a path itself: true for ignored, false for `!`, undefined for no match. */
export type Patterns = (path: BytePath, isFolder: boolean) => boolean | undefined;

const MAX_RULES_FILE = 16 * 2 ** 20;

/** The lines of a file of patterns, one character to a byte like the paths that they match. */
export const patternLines = (file: Buffer | undefined): BytePath[] =>
  file
    ?.toString("latin1")
    .replace(/^\xef\xbb\xbf/, "")
    .split(/\r?\n/)
    // macOS names a folder's icon "Icon\r", and the library would trim that.
    .map((line) => line.replace(/\r$/, "[\r]")) ?? [];

export const readPatternLines = (folder: Folder, path: BytePath): BytePath[] =>
  patternLines(unless(DENIED, () => readFile(folder, path, MAX_RULES_FILE)));

/** Matches each name that a line can match, and few others: the plain start, middle and end of the line's last step. */
function roughly(line: BytePath): string {
  const step = lastName(line.replace(/^!/, "").replace(/\/? *$/, ""));
  // A bracket or a backslash changes what follows it, even a slash.
  if (/[[\\].*\/./s.test(line)) return "";
  const runs = step
    .replace(/\\./gs, "?")
    .replace(/[[\\].*/s, "*")
    .split(/[*?]+/)
    .map((run) => run.replace(/\W/g, "\\$&"));
  return `^${(runs.length > 3 ? [runs[0], runs[1], runs.at(-1)] : runs).join(".*")}$`.replace(/^\^\.\*/, "");
}

/** Lines in .gitignore syntax. What they say of a path's parents is left to the caller. */
export function compilePatterns(lines: readonly BytePath[], ignorecase = false): Patterns {
  if (lines.length === 0) return () => undefined;
  // The library would let an ignored parent decide, though a rule from another file may have brought that
  // parent back. The last line clears every parent, so a folder is tested without its slash.
  const compile = (rules: readonly string[]) => ignore({ ignorecase, allowRelativePaths: true }).add([...rules, "!*/"]);
  let files: ReturnType<typeof compile> | undefined;
  let folders: typeof files;
  const rules = lines.filter((line) => line !== "" && !line.startsWith("#"));
  // The library tries every line on every path, and most paths match none.
  const mayMatch = new RegExp(rules.map(roughly).join("|"), ignorecase ? "is" : "s");
  return (path, isFolder) => {
    if (!mayMatch.test(lastName(path))) return undefined;
    if (isFolder) folders ??= compile(lines.map((line) => line.replace(/(?<=[^/!])\/ *$/, "")));
    else files ??= compile(lines);
    const verdict = (isFolder ? folders : files)?.test(path);
    return verdict?.ignored ? true : verdict?.unignored ? false : undefined;
  };
}

/** Whether git ignores a path, were it untracked. */
export type IsIgnored = (path: BytePath, isFolder: boolean) => boolean;

export interface IgnoreSettings {
  /** The .gitignore files of folders above the tree, outermost first. `prefix` leads from there to the root. */
  outer?: { lines: BytePath[]; prefix: BytePath }[];
  ignoreCase?: boolean;
  /** The exclude rules of a repository whose work tree starts at `folder`. Rules from above do not reach into one. */
  excludesAt?: (folder: BytePath) => BytePath[] | undefined;
}

/** Git's rules for a tree. Each .gitignore is read when a path below it is first asked about. */
export function gitIgnoreRules(root: Folder, { outer = [], ignoreCase, excludesAt }: IgnoreSettings = {}): IsIgnored {
  type Scope = { ignored: boolean; rules: Patterns[] };
  const scopes = new Map<BytePath, Scope>();

  function rulesOf(lines: BytePath[], relative: (path: BytePath) => BytePath): Patterns[] {
    if (lines.length === 0) return [];
    const patterns = compilePatterns(lines, ignoreCase);
    return [(path, isFolder) => patterns(relative(path), isFolder)];
  }

  function scopeOf(folder: BytePath): Scope {
    let scope = scopes.get(folder);
    if (scope) return scope;
    scope = { ignored: folder !== "" && isIgnored(folder, true), rules: [] };
    scopes.set(folder, scope);
    if (scope.ignored) return scope;
    const fromHere = (path: BytePath) => path.slice(folder ? folder.length + 1 : 0);
    const excludes = excludesAt?.(folder);
    scope.rules = [
      ...(excludes || folder === "" ? rulesOf(excludes ?? [], fromHere) : scopeOf(parentPath(folder)).rules),
      ...(folder ? [] : outer.flatMap(({ lines, prefix }) => rulesOf(lines, (path) => childPath(prefix, path)))),
      ...rulesOf(readPatternLines(root, childPath(folder, ".gitignore")), fromHere),
    ];
    return scope;
  }

  function isIgnored(path: BytePath, isFolder: boolean): boolean {
    const { ignored, rules } = scopeOf(parentPath(path));
    if (ignored) return true;
    for (let at = rules.length - 1; at >= 0; at--) {
      const verdict = rules[at]?.(path, isFolder);
      if (verdict !== undefined) return verdict;
    }
    return false;
  }

  return isIgnored;
}
