import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { Failure } from "@paddock/cli";
import { isWithin, resolveLinks } from "@paddock/sys";
import { type Place, sourcesOf } from "./store.ts";

/** What the user said of a place. */
export interface Whereabouts {
  /** The current folder, as an absolute path. It may be gone. */
  here: string;
  source?: string | undefined;
  store?: string | undefined;
}

/** A path as typed in `here`, made absolute and free of links. */
export const absolutePath = (here: string, path: string): string =>
  resolveLinks(isAbsolute(path) ? path : `${here}/${path}`).path;

function storeBeside(source: string): string {
  if (source === "/") throw new Failure("/", "has nothing beside it to hold a store", "name one with --to");
  return resolveLinks(join(dirname(source), `backups-${basename(source)}`)).path;
}

/** `here` and the folders above it. The home folder and what holds it are nobody's project. */
function upwards(here: string): string[] {
  const home = resolveLinks(homedir()).path;
  const folders = [here];
  for (let above = dirname(here); !isWithin(home, above); above = dirname(above)) folders.push(above);
  return folders.filter((folder) => folder !== "/");
}

const hasStore = (folder: string): boolean => existsSync(storeBeside(folder));

function named(where: Whereabouts, guess: (here: string, folders: string[]) => Place): Place {
  const here = absolutePath("/", where.here);
  const source = where.source === undefined ? undefined : absolutePath(here, where.source);
  const store = where.store === undefined ? undefined : absolutePath(here, where.store);
  if (source !== undefined) return { source, store: store ?? storeBeside(source) };
  const known = store === undefined ? undefined : sourcesOf(store).find((folder) => isWithin(here, folder));
  return store !== undefined && known !== undefined ? { source: known, store } : guess(here, upwards(here));
}

/** What to take a snapshot of: by default the nearest folder, from here up, that has a store or a repository. */
export const placeToSave = (where: Whereabouts): Place =>
  named(where, (here, folders) => {
    const source = folders.find((folder) => hasStore(folder) || existsSync(join(folder, ".git"))) ?? here;
    return { source, store: where.store === undefined ? storeBeside(source) : absolutePath(here, where.store) };
  });

/** Whose snapshots to read: by default those of the store that is named, or else nearest from here up. */
export const placeToRead = (where: Whereabouts): Place =>
  named(where, (here, folders) => {
    const source = folders.find(hasStore);
    if (where.store === undefined && source !== undefined) return { source, store: storeBeside(source) };
    for (const store of where.store === undefined ? folders : [absolutePath(here, where.store)]) {
      const sources = sourcesOf(store);
      const own = sources.find((folder) => folder !== "/" && storeBeside(folder) === store) ?? sources[0];
      if (own !== undefined) return { source: own, store };
    }
    const guess = placeToSave({ ...where, here });
    const name = /^backups-(.+)/s.exec(basename(guess.store))?.[1];
    return name && where.store !== undefined ? { ...guess, source: join(dirname(guess.store), name) } : guess;
  });

/** Whether anything but the caller's word ties a store to a source. */
export const belongTogether = ({ source, store }: Place): boolean =>
  sourcesOf(store).includes(source) || storeBeside(source) === store;
