import { join } from "node:path";
import { type BytePath, type Folder, makeFolders, replaceFile } from "@paddock/sys";
import { formatConfig } from "./config.ts";
import { repositoryConfig } from "./config-files.ts";
import { configForCopy } from "./config-for-copy.ts";
import { objectFiles, objectFolders, shareObjects } from "./objects.ts";
import type { Repository } from "./repository.ts";
import { copyState, type MayRead } from "./state-files.ts";

export interface Trust {
  mayRead: MayRead;
  /** Whether files below a real path may be hard-linked, which those that a sandbox can write may not. */
  mayLink: MayRead;
}

/** Git LFS looks for its objects beside each alternate. */
const STORES = ["objects", "lfs/objects"];

/**
 * Copies a repository, less its index, into the empty git folder `to`. Its objects go to `history`, which may hold
 * those of an earlier copy. Returns the files there that the repository no longer has.
 */
export async function copyRepository(
  repository: Repository,
  to: Folder,
  history: Folder,
  { mayRead, mayLink }: Trust,
): Promise<BytePath[]> {
  // Refs come first, so that every object that they name is found afterwards.
  await copyState(repository, to, mayRead);
  replaceFile(to, "config", formatConfig(configForCopy(repositoryConfig(repository))));
  const folders = objectFolders(join(repository.commonDir, "objects"));
  const stale: BytePath[] = [];
  for (const store of STORES) {
    const sources =
      store === "objects" ? folders : folders.flatMap((folder) => objectFolders(join(folder, "..", store)));
    if (sources.length === 0) continue;
    makeFolders(history, store);
    const held = new Set(history.openFolder(store).use(objectFiles).keys());
    const unwanted = new Set(held);
    for (const from of sources.filter(mayRead)) {
      for (const path of await shareObjects(from, join(history.path, store), held, mayLink(from)))
        unwanted.delete(path);
    }
    for (const path of unwanted) stale.push(`${store}/${path}`);
  }
  return stale;
}
