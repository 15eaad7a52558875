import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { Failure, t } from "@paddock/cli";
import { isWithin, resolveLinks } from "@paddock/sys";
import type { Place } from "./store.ts";
import { sourcesOf } from "./store-file.ts";

/** What the user said of a place. */
export interface Whereabouts {
  /** The current folder, as an absolute path with no link in it. It may be gone. */
  here: string;
  source?: string | undefined;
  store?: string | undefined;
}

/** A path as typed in `here`, made absolute and free of links. */
export const absolutePath = (here: string, path: string): string =>
  resolveLinks(isAbsolute(path) ? path : `${here}/${path}`).path;

function storeBeside(source: string): string {
  if (source === "/") throw new Failure("/", t`has nothing beside it to hold a store`, t`name one with --to`);
  return resolveLinks(join(dirname(source), `backups-${basename(source)}`)).path;
}

export const isDefaultStore = ({ source, store }: Place): boolean => source !== "/" && storeBeside(source) === store;

/** The folder that a store is named after. */
function sourceBeside(store: string): string | undefined {
  const name = /^backups-(?!\.\.?$)(.+)/s.exec(basename(store))?.[1];
  return name && join(dirname(store), name);
}

/** `here` and the folders above it. The home folder and what holds it are nobody's project. */
function upwards(here: string): string[] {
  const home = resolveLinks(homedir()).path;
  const folders = [here];
  for (let above = dirname(here); !isWithin(home, above); above = dirname(above)) folders.push(above);
  return folders.filter((folder) => folder !== "/");
}

/** The nearest folder, from here up, that has a store or a repository; or from inside a store, its source. */
function projectAround(here: string): string {
  const folders = upwards(here);
  const sourceOf = (store: string) => sourcesOf(store).find((source) => source === sourceBeside(store));
  return (
    folders.map((folder) => sourceBeside(folder) && sourceOf(folder)).find(Boolean) ??
    folders.find((folder) => existsSync(storeBeside(folder)) || existsSync(join(folder, ".git"))) ??
    here
  );
}

/** What to take a snapshot of, and where to put it. */
export function placeToSave({ here, ...named }: Whereabouts): Place {
  const store = named.store === undefined ? undefined : absolutePath(here, named.store);
  const isAround = (source: string) => isWithin(here, source) && !isWithin(store ?? "", source);
  const source =
    named.source === undefined
      ? ((store ? sourcesOf(store).find(isAround) : undefined) ?? projectAround(here))
      : absolutePath(here, named.source);
  return { source, store: store ?? storeBeside(source) };
}

/** Whose snapshots to read. A store that is named alone says so itself. */
export function placeToRead(where: Whereabouts): Place {
  const { source, store } = placeToSave(where);
  if (where.source !== undefined || where.store === undefined) return { source, store };
  const [claimed, beside] = [sourcesOf(store), sourceBeside(store)];
  const choices = claimed.length > 0 ? claimed : [beside ?? source];
  return { source: choices.find((one) => one === source || one === beside) ?? (choices[0] as string), store };
}

/**
 * Whether a place's source rests on more than a guess or the store's own word. A store that an agent
 * could write to might name any folder, and a restore would then fill that with what the agent chose.
 */
export const isSourceCertain = (where: Whereabouts, place: Place): boolean =>
  where.source !== undefined ||
  isDefaultStore(place) ||
  (placeToSave(where).source === place.source && sourcesOf(place.store).includes(place.source));
