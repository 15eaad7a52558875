import { fstatSync } from "node:fs";
import { relative } from "node:path";
import { Failure, nearPath, shellWord } from "@paddock/cli";
import { findRepository, hashOf, repositoryConfig } from "@paddock/gitdir";
import type { ObjectFormat } from "@paddock/patch";
import { type BytePath, childPath, isWithin, toBytePath, toText } from "@paddock/sys";
import type { Change } from "@paddock/tree";

/** Where a patch is meant to be applied. */
export interface Destination {
  /** The folder from which the patch's paths start: the top of the work tree, if there is one. */
  top: string;
  /** From there to the folder that was compared. */
  prefix: BytePath;
  objectFormat: ObjectFormat;
}

export function destinationOf(folder: string): Destination {
  const repository = findRepository(folder);
  const top = repository?.workTree ?? folder;
  return {
    top,
    prefix: toBytePath(relative(top, folder)),
    objectFormat: hashOf(repository ? repositoryConfig(repository) : []),
  };
}

/**
 * Refuses to fill a pipe where `git apply` at its other end would succeed without doing the job. In a subfolder it
 * skips every path outside. In a nested repository, or a subfolder of no repository, it takes paths from there.
 */
export function refuseLosingPipe({ top, prefix }: Destination, changes: readonly Change[], alternative?: string): void {
  const cwd = process.cwd();
  if (cwd === top || !isWithin(cwd, top)) return;
  const output = fstatSync(1);
  if (!output.isFIFO() && !output.isSocket()) return;
  const isInWorkTree = findRepository(cwd)?.workTree === top;
  const here = toBytePath(relative(top, cwd));
  const lost = changes.find(({ path }) => !isInWorkTree || !childPath(prefix, path).startsWith(`${here}/`));
  if (!lost) return;
  throw new Failure(
    toText(childPath(prefix, lost.path)),
    `\`git apply\` in this folder would ${isInWorkTree ? "skip it and report success" : "look for it in the wrong place"}`,
    `run the pipe in ${shellWord(nearPath(top))}${alternative ? `, or use \`${alternative}\`` : ""}`,
  );
}
