import { t } from "@paddock/cli";
import { type BytePath, childPath, type Folder, isFile, lastName, parentPath, toBytePath, toText } from "@paddock/sys";
import { compilePatterns, type Patterns, readPatternLines } from "@paddock/tree";

export const RULES_FILE = ".backupignore";
const MAX_RULES_BYTES = 2 ** 18;
/** Matching takes time to the power of the stars in one name, and whoever works in the source writes the rules. */
const TOO_MANY_STARS = /(?:\*+[^*/]+){4}\*|(?:\*\*\/.*?){5}/;

/** "search" is for an excluded folder in which a later `!` line may match. */
export type Verdict = "save" | "exclude" | "search";

/** Neighbouring lines of one sign. */
interface Rule {
  excludes: boolean;
  matches: Patterns;
  /** Whether a line could match something below a folder. */
  reaches: (folder: BytePath) => boolean;
}

/** The rules in force in a folder, weakest first, and the last of them that excludes the folder, or -1. */
interface Scope {
  rules: Rule[];
  excludedBy: number;
}

export interface Exclusions {
  verdict(path: BytePath, isFolder: boolean): Verdict;
  /** Rules that were not followed, each with its file and the reason. What they name is saved. */
  unused: { path: BytePath; problem: string }[];
}

/** Why a pattern cannot be used, if so. */
export const problemWithPattern = (pattern: string): string | undefined =>
  pattern.length > 1024
    ? t`is longer than 1024 bytes`
    : TOO_MANY_STARS.test(pattern)
      ? t`has too many stars`
      : undefined;

function reach(pattern: string): (folder: BytePath) => boolean {
  const parts = pattern.replace(/\/$/, "").split("/");
  if (parts.length === 1) return () => true;
  const names = parts.filter(Boolean);
  const wild = names.findIndex((name) => /[*?[\\]/.test(name));
  const fixed = wild < 0 ? names : names.slice(0, wild);
  return (folder) => {
    const way = folder.split("/");
    const isLongEnough = way.length < names.length || names.includes("**");
    return isLongEnough && way.every((name, at) => at >= fixed.length || name === fixed[at]);
  };
}

function compile(lines: readonly BytePath[], folder: BytePath): Rule[] {
  const runs: { excludes: boolean; patterns: string[] }[] = [];
  for (const line of lines) {
    const excludes = !line.startsWith("!");
    // The library would take what is left of `!!name` or `!#name` for a negation or a comment.
    const pattern = line
      .replace(/^![ \t]*/, "")
      .replace(/^\.\//, "/")
      .replace(/^[!#]/, "\\$&");
    if (runs.at(-1)?.excludes !== excludes) runs.push({ excludes, patterns: [] });
    if (pattern) runs.at(-1)?.patterns.push(pattern);
  }
  const fromHere = (path: BytePath) => path.slice(folder ? folder.length + 1 : 0);
  return runs.map(({ excludes, patterns }) => {
    const matches = compilePatterns(patterns);
    const reaches = excludes ? [] : patterns.map(reach);
    return {
      excludes,
      matches: (path, isFolder) => matches(fromHere(path), isFolder),
      reaches: (path) => reaches.some((test) => test(fromHere(path))),
    };
  });
}

/** Not `trim`, which would also take the byte A0 from the end of a UTF-8 character. */
const tidy = (line: BytePath): BytePath => line.replace(/^[ \t]+/, "").replace(/(?<![\\ \t])[ \t]+$/, "");

/** The rules of a tree's .backupignore files, under `patterns`, which prevail. Each file is read when first needed. */
export function exclusionsOf(root: Folder, patterns: readonly string[]): Exclusions {
  const unused: Exclusions["unused"] = [];
  // The command refuses these patterns, so only an edit of the store can have put one here.
  const usable = patterns.filter((pattern) => !problemWithPattern(pattern));
  const given = compile(usable.map(toBytePath).map(tidy), "");
  const scopes = new Map<BytePath, Scope>();

  function linesOf(path: BytePath): BytePath[] {
    const refuse = (problem: string) => void unused.push({ path, problem });
    const stat = root.stat(path);
    if (!stat) return [];
    if (!isFile(stat)) return refuse(t`is not a regular file`) ?? [];
    if (stat.size > MAX_RULES_BYTES) return refuse(t`is larger than 256 KiB`) ?? [];
    const lines = readPatternLines(root, path).flatMap((line) => line.split("\r"));
    if (lines.some((line) => line.includes("\0"))) return refuse(t`is not UTF-8 text; it may be UTF-16`) ?? [];
    return lines.map(tidy).filter((line) => {
      if (line === "" || line.startsWith("#")) return false;
      const problem = problemWithPattern(line);
      return problem ? refuse(t`the line ${toText(line.slice(0, 60))} ${problem}`) : true;
    });
  }

  function scopeOf(folder: BytePath): Scope {
    let scope = scopes.get(folder);
    if (scope) return scope;
    const above = folder ? scopeOf(parentPath(folder)) : { rules: given, excludedBy: -1 };
    scope = { rules: above.rules, excludedBy: folder ? lastExcluding(above, folder, true) : -1 };
    const own = scope.excludedBy < 0 ? compile(linesOf(childPath(folder, RULES_FILE)), folder) : [];
    if (own.length > 0) scope.rules = [...above.rules.slice(0, above.rules.length - given.length), ...own, ...given];
    scopes.set(folder, scope);
    return scope;
  }

  function verdict(path: BytePath, isFolder: boolean): Verdict {
    const scope = scopeOf(parentPath(path));
    const excludedBy = lastExcluding(scope, path, isFolder);
    // The rules are always saved, so that a restore can undo a change to them.
    if (excludedBy < 0 || (scope.excludedBy < 0 && !isFolder && lastName(path) === RULES_FILE)) return "save";
    return isFolder && scope.rules.slice(excludedBy).some((rule) => rule.reaches(path)) ? "search" : "exclude";
  }

  return { verdict, unused };
}

function lastExcluding({ rules, excludedBy }: Scope, path: BytePath, isFolder: boolean): number {
  for (let at = rules.length - 1; at > excludedBy; at--) {
    const rule = rules[at] as Rule;
    if (rule.matches(path, isFolder)) return rule.excludes ? at : -1;
  }
  return excludedBy;
}
