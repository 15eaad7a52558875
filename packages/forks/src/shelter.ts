// Inside another work tree, `git clean -fdx` spares a fork, which is a repository, and would delete its base.
import { appendFileSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import { findRepository, ignoreRulesOf, type Repository } from "@paddock/gitdir";
import {
  DENIED,
  Folder,
  isFile,
  MISSING,
  makeFolders,
  readFile,
  removeTree,
  replaceFile,
  toBytePath,
  unless,
} from "@paddock/sys";
import { IN_BASE } from "./layout.ts";

const EXCLUDE = "info/exclude";
/** EEXIST is for an `info` that is a link. */
const CANNOT_EXCLUDE = [...DENIED, ...MISSING, "EROFS", "EEXIST"];

const isIgnoredIn = (outer: Repository, path: string): boolean =>
  Folder.with(outer.workTree, (top) => ignoreRulesOf(top, outer)(toBytePath(relative(top.path, path)), true));

function exclude(gitDir: Folder, name: string): void {
  const line = `${toBytePath(name).replace(/[\\*?[\n]/g, (special) => (special === "\n" ? "?" : `\\${special}`))}/\n`;
  makeFolders(gitDir, "info");
  const stat = gitDir.stat(EXCLUDE);
  const text = readFile(gitDir, EXCLUDE)?.toString("latin1") ?? "";
  if ((stat && !isFile(stat)) || `\n${text}`.includes(`\n${line}`)) return;
  // The file is the user's: it keeps its owner, its mode, and what others add meanwhile.
  appendFileSync(gitDir.nameOf(EXCLUDE), /[^\n]$/.test(text) ? `\n${line}` : line, "latin1");
}

function hideFrom(outer: Repository, path: string): boolean {
  if (isIgnoredIn(outer, path)) return true;
  unless(CANNOT_EXCLUDE, () => Folder.with(outer.commonDir, (gitDir) => exclude(gitDir, basename(path))));
  return isIgnoredIn(outer, path);
}

/**
 * Makes a base look like a repository too. Git then no longer reads the base's own .gitignore, so that is done only
 * while the outer repository ignores it. A base that has moved needs it again.
 */
export function shelter(base: Folder): void {
  const outer = findRepository(dirname(base.path));
  if (outer && hideFrom(outer, base.path)) {
    for (const name of ["objects", "refs"]) makeFolders(base, `${IN_BASE.shelter}/${name}`);
    replaceFile(base, `${IN_BASE.shelter}/HEAD`, Buffer.from("ref: refs/heads/main\n"));
  } else removeTree(base, IN_BASE.shelter);
}
