import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import {
  type BytePath,
  childPath,
  Folder,
  isFolder,
  isLink,
  makeFolders,
  readFile,
  removeTree,
  replaceFile,
  toText,
} from "@paddock/sys";
import { copyTree, refuseUnreadable, walk } from "@paddock/tree";
import { repositoryConfig } from "./config-files.ts";
import { withoutCredentials } from "./config-for-copy.ts";
import { copyRefs, makeReadable } from "./refs-files.ts";
import { type Repository, realPath } from "./repository.ts";
import { gitIn } from "./run-git.ts";

// Lists of what to take, since other programs keep their own files, and their tokens, in a git folder too.
// Loose refs come before packed-refs, because git packs a ref before it deletes the loose one.
const SHARED = ["refs", "reftable", "packed-refs", "shallow", "logs", "info", "hooks", "rr-cache", "description"];
const OF_ONE_WORK_TREE =
  /^(HEAD|(?!FETCH)[A-Z_]+_HEAD|(MERGE|BISECT)_[A-Z_]+|AUTO_MERGE|SQUASH_MSG|rebase-(merge|apply)|sequencer|sharedindex\.\w+)$/;
const OF_ONE_WORK_TREE_BELOW = /^((logs\/)?refs\/(bisect|worktree|rewritten)|logs\/HEAD|info\/sparse-checkout)$/;
/** A file that keeps an older git out of a reftable repository. Both folders of a linked work tree have it. */
const REFTABLE_STUB = /^refs\/heads$/;
const NEVER = /\.lock$|^hooks\/.*\.sample$/;

/** Whether a real path may be read on a repository's word. */
export type MayRead = (path: string) => boolean;

/** A reflog holds the command line of `git pull URL`. */
function dropLogins(gitDir: Folder, path: BytePath): void {
  const log = readFile(gitDir, path);
  if (log?.includes("://"))
    replaceFile(gitDir, path, Buffer.from(withoutCredentials(log.toString("latin1")), "latin1"));
}

async function copyEntry(gitDir: string, name: string, to: Folder, mayRead: MayRead, leave?: RegExp): Promise<void> {
  // A link here, as tools that share one repository make them, would lead the copy back to the original.
  const real = realPath(join(gitDir, name));
  if (!real || !mayRead(real)) return;
  const file = Folder.with(dirname(real), (parent) => readFile(parent, basename(real)) ?? parent.stat(basename(real)));
  if (file instanceof Buffer) replaceFile(to, name, file);
  if (!file || !("mode" in file) || !isFolder(file)) return;
  const choose = (path: BytePath, stat: { mode: number }) => {
    const whole = childPath(name, path);
    return !NEVER.test(whole) && !leave?.test(whole) && (name === "hooks" || !isLink(stat));
  };
  const found = Folder.with(real, (folder) => walk(folder, { choose }));
  makeFolders(to, name);
  const { copied, skipped } = await copyTree(found.tree, { from: real, to: join(to.path, name) });
  refuseUnreadable(real, [...found.skipped, ...skipped]);
  if (name === "logs") for (const path of copied.keys()) dropLogins(to, childPath(name, path));
}

/**
 * Copies HEAD, refs, logs, hooks and any operation in progress into one ordinary git folder, with no index and
 * no objects, and a configuration under which git may be run there.
 */
export async function copyState(repository: Repository, to: Folder, mayRead: MayRead): Promise<void> {
  const { gitDir, commonDir } = repository;
  const isLinked = gitDir !== commonDir;
  for (const name of readdirSync(gitDir)) if (OF_ONE_WORK_TREE.test(name)) await copyEntry(gitDir, name, to, mayRead);
  for (const name of SHARED) {
    await copyEntry(commonDir, name, to, mayRead, isLinked ? OF_ONE_WORK_TREE_BELOW : undefined);
    if (isLinked && name !== "reftable") await copyEntry(gitDir, name, to, mayRead, REFTABLE_STUB);
  }
  makeReadable(to, repositoryConfig(repository));
  if (isLinked && to.stat("reftable")) copyHeadFromTables(repository, to);
}

/** With reftable, a linked work tree keeps HEAD in tables of its own, which cannot be mixed with the shared ones. */
function copyHeadFromTables(repository: Repository, to: Folder): void {
  const env = { GIT_OBJECT_DIRECTORY: join(repository.commonDir, "objects") };
  to.mkdir("own");
  Folder.with(repository.gitDir, (from) =>
    to.openFolder("own").use((own) => copyRefs(from, own, repositoryConfig(repository))),
  );
  const own = gitIn(join(to.path, "own"), env);
  const branch = own(["symbolic-ref", "-q", "HEAD"], { accept: [1] }).trim();
  const update = branch
    ? ["symbolic-ref", "HEAD", toText(branch)]
    : ["update-ref", "--no-deref", "HEAD", own(["rev-parse", "HEAD"]).trim()];
  gitIn(to.path, env)(update);
  removeTree(to, "own");
}
