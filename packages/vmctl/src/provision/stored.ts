import { readFileSync } from "node:fs";
import { Failure, t } from "@paddock/cli";
import { statePath, writePrivately } from "@paddock/machines";
import { unless } from "@paddock/sys";

const FORMAT = 1;

/** A JSON file in vmctl's state, over the value that it has at first. */
export function readStored<T extends object>(name: string, first: T): T {
  const path = statePath(name);
  const text = unless(["ENOENT"], () => readFileSync(path, "utf8"));
  if (text === undefined) return first;
  let stored: T & { format: number };
  try {
    stored = { ...first, ...JSON.parse(text) };
  } catch {
    throw new Failure(path, t`this file is damaged`, t`put it back from a backup, or remove it`);
  }
  if (stored.format > FORMAT) throw new Failure(path, t`a later release of vmctl wrote this`, t`update vmctl`);
  return stored;
}

export const writeStored = (name: string, value: object): void =>
  writePrivately(statePath(name), `${JSON.stringify({ format: FORMAT, ...value }, undefined, 2)}\n`);
