import { join } from "node:path";
import {
  copyRefs,
  copyState,
  findRepository,
  type Git,
  gitIn,
  hashOf,
  linkObjects,
  objectFolders,
  quotedAlternate,
  readTips,
  repositoryAt,
  sameRefsFiles,
  type Tips,
} from "@paddock/gitdir";
import { Folder, isFile, isFolder, makeFolders, toText } from "@paddock/sys";
import type { Fork } from "./fork.ts";
import { startConfig } from "./fork-ignores.ts";
import { dotGit, historyPath, START } from "./history.ts";
import type { RecordedRepository } from "./record.ts";
import { trustIn } from "./source.ts";

/** One repository of a fork, beside what it began as and what its source is now. */
export interface GitView {
  /** Reaches the objects of all three, under no configuration of the fork's or the source's. */
  git: Git;
  now: Tips;
  start: Tips;
  source: Tips;
  hash: ReturnType<typeof hashOf>;
}

const NO_TIPS: Tips = { refs: new Map(), stashes: [] };

export const idsOf = ({ refs, stashes }: Tips): string[] => [...refs.values(), ...stashes];

const hasKind = (folder: Folder, path: string, isKind: (stat: { mode: number }) => boolean): boolean => {
  const stat = folder.stat(path);
  return stat !== undefined && isKind(stat);
};

export const hasGitFolder = (fork: Fork, repository: RecordedRepository): boolean =>
  hasKind(fork.root, dotGit(repository), isFolder);

/** False is certain, and costs no run of git. */
export function mayHaveGitWork(fork: Fork, repository: RecordedRepository): boolean {
  const start = `${historyPath(repository)}/${START}`;
  if (!hasGitFolder(fork, repository)) return false;
  if (!fork.baseFolder.stat(start)) return true;
  return fork.root
    .openFolder(dotGit(repository))
    .use((now) => !fork.baseFolder.openFolder(start).use((was) => sameRefsFiles(now, was)));
}

/** Git never sees the fork's own git folder, only its refs and object files, put into a scratch one. */
export function withGitView<T>(fork: Fork, repository: RecordedRepository, use: (view: GitView) => T): Promise<T> {
  return fork.withScratch(async (scratch) => {
    for (const name of ["now/objects", "source"]) makeFolders(scratch, name);
    const objects = join(scratch.path, "now/objects");
    const own = fork.closeWithIt(fork.root.openFolder(dotGit(repository)));
    scratch.openFolder("now").use((to) => copyRefs(own, to, startConfig(fork, repository)));
    if (hasKind(own, "objects", isFolder)) {
      own.openFolder("objects").use((from) => Folder.with(objects, (to) => linkObjects(from, to)));
    }

    const { mayRead } = trustIn(fork.source);
    const original = repository.path
      ? repositoryAt(join(fork.source, toText(repository.path)))
      : findRepository(fork.source);
    const theirs = original && mayRead(original.gitDir) && mayRead(original.commonDir) ? original : undefined;
    if (theirs) await copyState(theirs, fork.closeWithIt(scratch.openFolder("source")), mayRead);

    const history = join(fork.base, historyPath(repository));
    const borrowed = [
      join(history, "objects"),
      ...(theirs ? objectFolders(join(theirs.commonDir, "objects")).filter(mayRead) : []),
    ];
    const env = {
      GIT_OBJECT_DIRECTORY: objects,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: borrowed.map(quotedAlternate).join(":"),
    };
    const git = gitIn(join(scratch.path, "now"), env);
    const startPath = `${historyPath(repository)}/${START}`;
    const hasStart = hasKind(fork.baseFolder, `${startPath}/config`, isFile);
    const start = hasStart ? readTips(gitIn(join(history, START), env)) : NO_TIPS;
    const isAsAtStart = (refs: Folder) => fork.baseFolder.openFolder(startPath).use((was) => sameRefsFiles(refs, was));
    const sourceTips = () =>
      hasStart && scratch.openFolder("source").use(isAsAtStart)
        ? start
        : readTips(gitIn(join(scratch.path, "source"), env));
    return use({
      git,
      hash: hashOf(startConfig(fork, repository)),
      now: readTips(git),
      start,
      source: theirs ? sourceTips() : NO_TIPS,
    });
  });
}
