import { join, relative } from "node:path";
import {
  copyRefs,
  copyRepository,
  makeSubfolderRepository,
  quotedAlternate,
  readConfig,
  type Trust,
} from "@paddock/gitdir";
import {
  type BytePath,
  childPath,
  type Folder,
  isFolder,
  makeFolders,
  removeTree,
  replaceFile,
  toText,
} from "@paddock/sys";
import { IN_BASE } from "./layout.ts";
import type { RecordedRepository } from "./record.ts";
import type { Selection } from "./select.ts";

/** In a repository's history folder: a git folder with the refs that the fork began with. */
export const START = "start";

export const dotGit = ({ path }: { path: BytePath }): BytePath => childPath(path, ".git");

export const historyPath = ({ history }: RecordedRepository): BytePath => `${IN_BASE.history}/${history}`;

/** The path is relative, so that a fork can move together with its base. */
export function pointAtHistory({ root, forkPath, base }: Site, repository: RecordedRepository): void {
  const objects = `${dotGit(repository)}/objects`;
  const found = root.stat(objects);
  if (!found || !isFolder(found)) return;
  const borrowed = join(base.path, historyPath(repository), "objects");
  const lines = [relative(join(forkPath, toText(objects)), borrowed)];
  // Git LFS finds its objects only beside an alternate that is absolute, and git may move a submodule's git folder.
  if (repository.path || base.stat(`${historyPath(repository)}/lfs`)) lines.push(borrowed);
  for (const name of ["info", "pack"]) makeFolders(root, `${objects}/${name}`);
  replaceFile(root, `${objects}/info/alternates`, Buffer.from(`${lines.map(quotedAlternate).join("\n")}\n`));
}

/** Gives each repository its history folder: the one that it had, or a new one. */
export function assignHistories(selection: Selection, earlier: readonly RecordedRepository[]): RecordedRepository[] {
  const known = new Map(earlier.map(({ path, history }) => [path, history]));
  let next = Math.max(-1, ...earlier.map(({ history }) => Number(history))) + 1;
  return selection.repositories.map(({ path }) => ({ path, history: known.get(path) ?? String(next++) }));
}

export interface Site {
  /** Where the files are being put. */
  root: Folder;
  /** Where the fork is, or will be. */
  forkPath: string;
  base: Folder;
}

/** Makes each repository's git folder, less its index. Returns the files in the base that none needs any more. */
export async function copyRepositories(
  selection: Selection,
  recorded: readonly RecordedRepository[],
  { root, forkPath, base }: Site,
  trust: Trust,
): Promise<BytePath[]> {
  const stale: BytePath[] = [];
  for (const [at, { repository, prefix }] of selection.repositories.entries()) {
    const own = recorded[at] as RecordedRepository;
    makeFolders(root, dotGit(own));
    makeFolders(base, `${historyPath(own)}/objects`);
    const [gitDir, history] = [root.openFolder(dotGit(own)), base.openFolder(historyPath(own))];
    try {
      if (prefix) await makeSubfolderRepository(repository, prefix, selection.ignores, gitDir, history);
      else
        for (const path of await copyRepository(repository, gitDir, history, trust))
          stale.push(`${historyPath(own)}/${path}`);
      pointAtHistory({ root, forkPath, base }, own);
    } finally {
      gitDir.close();
      history.close();
    }
  }
  return stale;
}

/** Notes where the refs of a new git folder point, so that later work can be told from them. */
export function recordStart(root: Folder, base: Folder, repository: RecordedRepository): void {
  const start = `${historyPath(repository)}/${START}`;
  removeTree(base, start);
  makeFolders(base, start);
  root.openFolder(dotGit(repository)).use((gitDir) => {
    const config = readConfig(join(gitDir.path, "config"));
    base.openFolder(start).use((to) => copyRefs(gitDir, to, config));
  });
}
