import { statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Failure, t } from "@paddock/cli";
import type { OuterIgnores } from "@paddock/gitdir";
import { type BytePath, DENIED, Folder, MISSING, toText, unless } from "@paddock/sys";
import { readState, writeState } from "@paddock/tree";
import { FORMAT, IN_BASE } from "./layout.ts";

export interface SelectOptions {
  noIgnore?: boolean;
  /** Patterns of ignored files to take all the same. */
  include?: string[];
}

export interface RecordedRepository {
  /** Where its work tree starts in the fork. */
  path: BytePath;
  /** The name of its folder in the base's history. */
  history: string;
}

export interface ForkRecord {
  /** The fork's own path when its git folders were last pointed at the base. */
  path: string;
  identity: string | undefined;
  source: string;
  sourceFromFork: string;
  sourceIdentity: string | undefined;
  /** ISO 8601. A refresh starts the fork's life again. */
  created: string;
  options: SelectOptions;
  ignores: OuterIgnores;
  repositories: RecordedRepository[];
}

const isText = (value: unknown): boolean => typeof value === "string" && !value.includes("\0");
const isListOf = <T>(list: T[] | undefined, isItem: (item: T | undefined) => boolean) =>
  Array.isArray(list) && list.every(isItem);
const isLines = (lines: string[] | undefined): boolean => isListOf(lines, (line) => typeof line === "string");

function isSound(record: Partial<ForkRecord>): boolean {
  const { path, source, sourceFromFork, created, identity = "", sourceIdentity = "", options, ignores } = record;
  return (
    [path, source, sourceFromFork, created, identity, sourceIdentity].every(isText) &&
    source?.startsWith("/") === true &&
    !Number.isNaN(Date.parse(created as string)) &&
    isLines(options ? (options.include ?? []) : undefined) &&
    isLines(ignores?.global) &&
    isListOf(ignores?.outer, (rules) => isLines(rules?.lines) && isText(rules?.prefix)) &&
    isListOf(record.repositories, (one) => isText(one?.path) && isText(one?.history) && /^\d+$/.test(`${one?.history}`))
  );
}

export function readRecord(base: Folder): ForkRecord | undefined {
  const record = readState<ForkRecord>(base, IN_BASE.record, FORMAT);
  if (record && !isSound(record)) throw new Failure(base.nameOf(IN_BASE.record), t`is damaged`);
  return record;
}

export const writeRecord = (base: Folder, record: ForkRecord): void => writeState(base, IN_BASE.record, FORMAT, record);

/** What a folder keeps when it is renamed, and no later folder gets. Undefined where there is no folder. */
export function identityOf(path: string): string | undefined {
  const stat = unless([...MISSING, ...DENIED], () => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return stat?.isDirectory() ? `${stat.ino}-${stat.birthtimeNs}` : undefined;
}

/** The folder that was at `path`, if it now has another name in the same place. */
export function findRenamed(path: string, identity: string | undefined): string | undefined {
  // Without a time of birth, an inode that has been used again would pass for it.
  if (!identity || identity.endsWith("-0")) return undefined;
  const names = unless([...MISSING, ...DENIED], () => Folder.with(dirname(path), (parent) => parent.list("")));
  return names?.map((name) => join(dirname(path), toText(name))).find((other) => identityOf(other) === identity);
}

/** Where a fork's source is now: either of them, or both, may have been moved. */
export function locateSource(forkPath: string, record: ForkRecord): string {
  const beside = resolve(forkPath, record.sourceFromFork);
  const besideIdentity = identityOf(beside);
  const copiedTogether = besideIdentity !== undefined && identityOf(forkPath) !== record.identity;
  if (besideIdentity === record.sourceIdentity || copiedTogether) return beside;
  if (identityOf(record.source)) return record.source;
  return findRenamed(record.source, record.sourceIdentity) ?? record.source;
}
