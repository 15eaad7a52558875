import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { DENIED, MISSING, unless } from "@paddock/sys";

/** Absolute paths with no link in them. */
export interface Repository {
  workTree: string;
  /** Holds HEAD and the index. */
  gitDir: string;
  /** Holds objects, branches and config. It differs from `gitDir` in a linked work tree. */
  commonDir: string;
}

const NOT_THERE = [...MISSING, ...DENIED];
const MAX_POINTER = 8192;

export const realPath = (path: string): string | undefined => unless(NOT_THERE, () => realpathSync.native(path));

/** A regular file that is no larger than `limit`, through any links. */
export function readSmallFile(path: string, limit: number): Buffer | undefined {
  return unless(NOT_THERE, () => {
    const stat = statSync(path, { throwIfNoEntry: false });
    return stat?.isFile() && stat.size <= limit ? readFileSync(path) : undefined;
  });
}

const readPointer = (path: string): string | undefined =>
  readSmallFile(path, MAX_POINTER)
    ?.toString()
    .replace(/[\r\n]+$/, "");

/** The repository whose work tree starts at this real path. */
export function repositoryAt(workTree: string): Repository | undefined {
  const dotGit = join(workTree, ".git");
  if (!existsSync(dotGit)) return undefined;
  const pointer = readPointer(dotGit)?.match(/^gitdir: (.+)$/s)?.[1];
  const gitDir = realPath(pointer ? resolve(workTree, pointer) : dotGit);
  if (!gitDir || !existsSync(join(gitDir, "HEAD"))) return undefined;
  const commonDir = realPath(resolve(gitDir, readPointer(join(gitDir, "commondir")) ?? "."));
  if (!commonDir || !["objects", "refs"].every((name) => existsSync(join(commonDir, name)))) return undefined;
  return { workTree, gitDir, commonDir };
}

/** The repository that git would find from this real path. Like git, it does not cross into another file system. */
export function findRepository(path: string): Repository | undefined {
  const deviceOf = (folder: string) => unless(NOT_THERE, () => statSync(folder).dev);
  const device = deviceOf(path);
  for (let folder = path; ; folder = dirname(folder)) {
    const repository = repositoryAt(folder);
    if (repository || folder === "/" || deviceOf(dirname(folder)) !== device) return repository;
  }
}
