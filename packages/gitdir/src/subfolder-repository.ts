import { join } from "node:path";
import { type BytePath, type Folder, makeFolders, removeTree, replaceFile, toText } from "@paddock/sys";
import { formatConfig, type Setting } from "./config.ts";
import { repositoryConfig } from "./config-files.ts";
import { configForCopy } from "./config-for-copy.ts";
import type { OuterIgnores } from "./ignore-settings.ts";
import type { Repository } from "./repository.ts";
import { gitIn, quotedAlternate } from "./run-git.ts";
import { copyState } from "./state-files.ts";

const CARRIES_OVER = /^(core\.(?!hookspath|sparse|split)|user\.|filter\.|extensions\.objectformat$)/;

/** Rules from above, as far as they can be said from within the folder. */
function excludesWithin({ outer }: OuterIgnores): BytePath[] {
  return outer.flatMap(({ lines, prefix }) =>
    lines.flatMap((line) => {
      const [, not = "", pattern = ""] = line.match(/^(!?)(.*)$/s) ?? [];
      if (!/\/./.test(pattern) || pattern.startsWith("**/")) return [line];
      const anchored = pattern.replace(/^\//, "");
      return anchored.startsWith(`${prefix}/`) ? [not + anchored.slice(prefix.length)] : [];
    }),
  );
}

/**
 * Makes `to` a repository for one folder of another, with one commit: that folder as HEAD has it. Without one, git
 * in a copy of the folder would find the repository around it; with the whole history, it would show the other folders.
 */
export async function makeSubfolderRepository(
  repository: Repository,
  prefix: BytePath,
  ignores: OuterIgnores,
  to: Folder,
  history: Folder,
): Promise<void> {
  const borrowed = { GIT_ALTERNATE_OBJECT_DIRECTORIES: quotedAlternate(join(repository.commonDir, "objects")) };
  makeFolders(to, "outer");
  const outerDir = to.openFolder("outer");
  await copyState(repository, outerDir, () => true).finally(() => outerDir.close());
  const outer = gitIn(outerDir.path, borrowed);
  const branch = outer(["symbolic-ref", "-q", "HEAD"], { accept: [1] }).trim() || "refs/heads/main";
  const tree = outer(["cat-file", "--batch-check"], { input: `HEAD:${prefix}\n` }).match(/^(\w+) tree \d+$/m)?.[1];
  const [time, head] = tree ? outer(["log", "-1", "--format=%ct %h"]).trim().split(" ") : [];
  removeTree(to, "outer");

  const config: Setting[] = repositoryConfig(repository).filter(({ key }) => CARRIES_OVER.test(key));
  for (const folder of ["refs", "objects", "info"]) makeFolders(to, folder);
  makeFolders(history, "objects/pack");
  replaceFile(to, "HEAD", Buffer.from(`ref: ${branch}\n`, "latin1"));
  replaceFile(to, "config", formatConfig(configForCopy(config)));
  replaceFile(to, "info/exclude", Buffer.from(`${excludesWithin(ignores).join("\n")}\n`, "latin1"));
  if (!tree) return;

  const git = gitIn(to.path, { ...borrowed, GIT_OBJECT_DIRECTORY: join(history.path, "objects") });
  const who = `fsfork <> ${time} +0000`;
  const input = `tree ${tree}\nauthor ${who}\ncommitter ${who}\n\nStart from ${prefix} at ${head}\n`;
  const commit = git(["hash-object", "-t", "commit", "-w", "--stdin"], { input }).trim();
  git(["pack-objects", "-q", "--revs", "--window=0", join(history.path, "objects/pack/pack")], {
    input: `${commit}\n`,
  });
  git(["update-ref", toText(branch), commit]);
  git(["read-tree", commit]);
}
