import { relative } from "node:path";
import { Failure, t } from "@paddock/cli";
import {
  blobOf,
  checkedOut,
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
  sizeOf,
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
  type Stat,
  toBytePath,
} from "@paddock/sys";
import { type AddEntry, mayBeKeptAsBlob, type Skipped, type Tree, walk } from "@paddock/tree";
import { includesOf } from "./includes.ts";
import { LARGE } from "./manifest.ts";
import type { SelectOptions } from "./record.ts";
import { askIndex, isTracked } from "./tracked.ts";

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

/** Each takes over a kilobyte of memory. */
const MAX_ENTRIES = 2_000_000;

/** Stands for a regular file whose size git knows. The copy takes a stat of it anyway. */
const TRACKED_FILE = { mode: 0o100644 } as Stat;

function refuseTooMany(source: Folder, count: number): void {
  if (count <= MAX_ENTRIES) return;
  throw new Failure(source.path, t`holds more than ${MAX_ENTRIES} files and folders`, t`fork a folder within it`);
}

/**
 * `onChosen` hears of each entry at once, but not of an ignored folder that only holds what was asked for.
 * With it, the tree tells no more of a file than that it is one.
 */
export function selectFiles(source: Folder, options: SelectOptions, trust: Trust, onChosen?: AddEntry): Selection {
  const repositories = new Map<BytePath, FoundRepository>();
  const inOrder: FoundRepository[] = [];
  const trusted = (repository: Repository | undefined) =>
    repository && trust.mayRead(repository.gitDir) && trust.mayRead(repository.commonDir) ? repository : undefined;
  const add = (path: BytePath, repository: Repository, prefix: BytePath) => {
    const index = Folder.with(repository.gitDir, (gitDir) => readIndex(gitDir, hashOf(repositoryConfig(repository))));
    if (index && !prefix && index.paths.length > MAX_ENTRIES) refuseTooMany(source, checkedOut(index));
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
  const likelyBlob: Selection["blobOf"] = (path, { size }) =>
    mayUseBlobs && mayBeKeptAsBlob(size) ? askIndex(inOrder, path, blobOf) : undefined;
  const irregular = new Set([""]);
  const sizeInIndex = (path: BytePath) => askIndex(inOrder, path, sizeOf) ?? 0;

  function list(folder: BytePath): BytePath[] {
    const files: BytePath[] = [];
    const others = source.list(folder, (name) => files.push(name) < 0);
    for (const name of others) irregular.add(childPath(folder, name));
    refuseTooMany(source, met + files.length + others.length);
    return others.concat(files).sort();
  }

  const { tree, skipped } = walk(source, {
    knownStat: (path) => (onChosen && !irregular.has(path) && sizeInIndex(path) > 0 ? TRACKED_FILE : undefined),
    onEntry(path, stat) {
      if (!onChosen || (searched.size > 0 && searched.has(path))) return;
      const entry = stat === TRACKED_FILE ? { mode: stat.mode, size: sizeInIndex(path) } : stat;
      onChosen(path, entry, likelyBlob(path, entry));
    },
    // A repository's index must be known before the first name in its folder is judged.
    knownNames(path) {
      const names = list(path);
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
    blobOf: likelyBlob,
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
