// Inside another work tree, `git clean -fdx` spares a fork, which is a repository, and would delete its base.
import { basename, dirname, relative } from "node:path";
import { findRepository, ignoreRulesOf, type Repository } from "@paddock/gitdir";
import {
  DENIED,
  Folder,
  isFile,
  MISSING,
  makeFolders,
  readFile,
  replaceFile,
  toBytePath,
  unless,
  waitForLock,
} from "@paddock/sys";
import { IN_BASE } from "./layout.ts";

const isIgnoredIn = (outer: Repository, path: string): boolean =>
  Folder.with(outer.workTree, (top) => ignoreRulesOf(top, outer)(toBytePath(relative(top.path, path)), true));

function exclude(gitDir: Folder, name: string): void {
  const line = `${toBytePath(name).replace(/[\\*?[\n]/g, (special) => (special === "\n" ? "?" : `\\${special}`))}/\n`;
  makeFolders(gitDir, "info");
  gitDir.openFolder("info").use((info) => {
    waitForLock(info.fd, "exclusive");
    const stat = info.stat("exclude");
    const text = readFile(info, "exclude")?.toString("latin1") ?? "";
    if ((stat && !isFile(stat)) || text.includes(`\n${line}`)) return;
    replaceFile(info, "exclude", Buffer.from(text.replace(/[^\n]$/, "$&\n") + line, "latin1"), stat?.mode);
  });
}

/**
 * Makes a base look like a repository too. Git then no longer reads the base's own .gitignore, so that is done only
 * once the outer repository ignores it.
 */
export function shelter(base: Folder): void {
  const outer = findRepository(dirname(base.path));
  if (!outer) return;
  if (!isIgnoredIn(outer, base.path)) {
    const name = basename(base.path);
    unless([...DENIED, ...MISSING, "EROFS"], () => Folder.with(outer.commonDir, (gitDir) => exclude(gitDir, name)));
    if (!isIgnoredIn(outer, base.path)) return;
  }
  for (const name of ["objects", "refs"]) makeFolders(base, `${IN_BASE.shelter}/${name}`);
  replaceFile(base, `${IN_BASE.shelter}/HEAD`, Buffer.from("ref: refs/heads/main\n"));
}
