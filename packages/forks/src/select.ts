import { relative } from "node:path";
import {
  excludesOf,
  findRepository,
  hashOf,
  type Index,
  ignoreRulesWith,
  type OuterIgnores,
  outerIgnores,
  type Repository,
  readIndex,
  repositoryAt,
  repositoryConfig,
  type Trust,
} from "@paddock/gitdir";
import {
  type BytePath,
  childPath,
  Folder,
  isFolder,
  keepHeapSmall,
  lastName,
  parentPath,
  toBytePath,
} from "@paddock/sys";
import { type AddEntry, type Skipped, SMALL_FILE, type Tree, walk } from "@paddock/tree";
import { includesOf } from "./includes.ts";
import { LARGE } from "./manifest.ts";
import type { SelectOptions } from "./record.ts";
import { isTracked, trackedBlob } from "./tracked.ts";

export interface FoundRepository {
  /** Where its work tree starts in the source. */
  path: BytePath;
  repository: Repository;
  index: Index | undefined;
  /** Not empty where the source is only a folder of this repository: the way there from its top. */
  prefix: BytePath;
}

/** What of a source goes into a fork. */
export interface Selection {
  tree: Tree;
  repositories: FoundRepository[];
  ignores: OuterIgnores;
  isTracked(path: BytePath): boolean;
  /** The blob that a file is likely to be, where that is worth finding out. */
  blobOf(path: BytePath, stat: { size: number }): string | undefined;
  /** Left out. A folder's path ends in a slash. */
  ignored: BytePath[];
  skipped: Skipped[];
}

/** A blob is unpacked in memory. */
const LARGEST_BLOB = 32 * 2 ** 20;

/** `onChosen` hears of each entry at once, but not of an ignored folder that only holds what was asked for. */
export function selectFiles(source: Folder, options: SelectOptions, trust: Trust, onChosen?: AddEntry): Selection {
  const repositories = new Map<BytePath, FoundRepository>();
  const inOrder: FoundRepository[] = [];
  const trusted = (repository: Repository | undefined) =>
    repository && trust.mayRead(repository.gitDir) && trust.mayRead(repository.commonDir) ? repository : undefined;
  const add = (path: BytePath, repository: Repository, prefix: BytePath) => {
    const index = Folder.with(repository.gitDir, (gitDir) => readIndex(gitDir, hashOf(repositoryConfig(repository))));
    const found = { path, repository, index, prefix };
    repositories.set(path, found);
    inOrder.push(found);
  };

  const top = trusted(findRepository(source.path));
  if (top) add("", top, toBytePath(relative(top.workTree, source.path)));
  const ignores = outerIgnores(source.path, top);
  const isIgnored = ignoreRulesWith(source, ignores, (folder) => {
    const found = repositories.get(folder);
    return found && !found.prefix ? excludesOf(found.repository) : undefined;
  });
  const includes = includesOf(source, options.include ?? [], trust.mayRead);
  const ignored: BytePath[] = [];
  const searched = new Set<BytePath>();
  let met = 0;
  const broken: Skipped[] = [];

  // Where a sandbox could write the objects, an id proves nothing about them.
  const mayUseBlobs = trust.mayLink(source.path);
  const blobOf: Selection["blobOf"] = (path, { size }) =>
    mayUseBlobs && size > SMALL_FILE && size <= LARGEST_BLOB ? trackedBlob(inOrder, path, size) : undefined;

  const { tree, skipped } = walk(source, {
    onEntry(path, stat) {
      if (searched.size === 0 || !searched.has(path)) onChosen?.(path, stat, blobOf(path, stat));
    },
    // A repository's index must be known before the first name in its folder is judged.
    knownNames(path) {
      const names = source.list(path);
      if (!names.includes(".git")) return names;
      const nested = path && !searched.has(path) ? trusted(repositoryAt(source.nameOf(path))) : undefined;
      if (nested) add(path, nested, "");
      else if (repositories.get(path)?.prefix !== "" && !searched.has(path)) {
        broken.push({ path: childPath(path, ".git"), reason: "unreadable" });
      }
      return names;
    },
    choose(path, stat) {
      if (++met === LARGE) keepHeapSmall();
      if (lastName(path) === ".git") return false;
      const folder = isFolder(stat);
      if (options.noIgnore || isTracked(inOrder, path, folder) || !isIgnored(path, folder)) return true;
      if (includes.wants(path, folder)) return true;
      if (!searched.has(parentPath(path))) ignored.push(folder ? `${path}/` : path);
      if (folder && includes.mayBeIn(path)) searched.add(path);
      return searched.has(path);
    },
  });
  dropFruitless(tree, searched);
  return {
    tree,
    repositories: inOrder,
    ignores,
    isTracked: (path) => isTracked(inOrder, path, false),
    blobOf,
    ignored,
    skipped: [...skipped.filter(({ path }) => !searched.has(path)), ...broken],
  };
}

/** Drops the ignored folders in which nothing that was asked for was found. */
function dropFruitless(tree: Tree, searched: ReadonlySet<BytePath>): void {
  if (searched.size === 0) return;
  const fruitful = new Set<BytePath>();
  for (const path of [...tree.keys()].reverse()) {
    if (searched.has(path) && !fruitful.has(path)) tree.delete(path);
    else fruitful.add(parentPath(path));
  }
}
