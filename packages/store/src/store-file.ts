import { resolve } from "node:path";
import { Failure, t } from "@paddock/cli";
import { Folder, MISSING, unless } from "@paddock/sys";
import { readState } from "@paddock/tree";
import { areSettings, type Settings } from "./settings.ts";

export const FORMAT = 1;
export const HIDDEN = ".paddock";
export const STORE_FILE = `${HIDDEN}/store.json`;

export interface StoreFile extends Settings {
  source: string;
  /** The way to the source from the store, which stays true when both are moved together. */
  sourceFromHere: string;
}

export function readStoreFile(root: Folder): StoreFile | undefined {
  const mend = t`mend it, or remove it and give the settings again; the snapshots do not depend on it`;
  try {
    const file = readState<StoreFile>(root, STORE_FILE, FORMAT);
    if (!file || (areSettings(file) && [file.source, file.sourceFromHere].every((way) => typeof way === "string"))) {
      return file;
    }
  } catch (error) {
    if (!(error instanceof Failure) || error.nextStep) throw error;
  }
  throw new Failure(root.nameOf(STORE_FILE), t`is damaged`, mend);
}

export const sourcesIn = (file: StoreFile | undefined, store: string): string[] =>
  file ? [file.source, resolve(store, file.sourceFromHere)] : [];

/** The paths that a store takes for its source, the recorded one first. None where it is no store of ours. */
export const sourcesOf = (store: string): string[] =>
  unless([...MISSING, "EACCES"], () => Folder.with(store, (root) => sourcesIn(readStoreFile(root), store))) ?? [];
