import { homedir } from "node:os";
import { relative } from "node:path";
import { Failure, t } from "@paddock/cli";
import { findRepository, realPath, type Trust } from "@paddock/gitdir";
import { type BytePath, isWithin, toBytePath } from "@paddock/sys";
import { enclosingFork, enclosingForkPath, type Fork } from "./fork.ts";
import { baseOf, IN_BASE } from "./layout.ts";

const holdsHome = (realFolder: string): boolean => isWithin(realPath(homedir()) ?? homedir(), realFolder);

/** Refuses a folder that is too much to be a project. */
export function refuseBroadFolder(realFolder: string): void {
  if (!holdsHome(realFolder)) return;
  const what =
    realFolder === "/"
      ? t`is the root folder`
      : realFolder === realPath(homedir())
        ? t`is your home folder`
        : t`holds your home folder`;
  throw new Failure(realFolder, t`${what}, with all your files and keys`, t`go to the folder of one project`);
}

/** The project that a folder belongs to: its git work tree, or else the folder itself. */
export function projectRoot(cwd: string): string {
  const folder = realPath(cwd) ?? cwd;
  const root = enclosingForkPath(folder) ?? findRepository(folder)?.workTree;
  // A repository of dotfiles in the home folder does not make that a project.
  return root === undefined || holdsHome(root) ? folder : root;
}

/** The project whose forks are meant here. From inside a fork, that is its source. */
export const currentSource = (): string => enclosingFork(".")?.source ?? projectRoot(process.cwd());

/** What `git apply` needs before each path: the way from the top of the source's work tree to the source. */
export function patchPrefix(fork: Fork): BytePath {
  const top = findRepository(fork.source)?.workTree;
  return top === undefined ? "" : toBytePath(relative(top, fork.source));
}

/** The git folders of a fork are a sandbox's word: they must not lead to the user's other repositories. */
export function trustIn(source: string): Trust {
  const fork = enclosingForkPath(source);
  if (fork === undefined) return { mayRead: () => true, mayLink: () => true };
  const isHistory = (path: string) => isWithin(path, `${baseOf(fork)}/${IN_BASE.history}`);
  return { mayRead: (path) => isWithin(path, fork) || isHistory(path), mayLink: isHistory };
}
