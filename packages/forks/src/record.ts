import { statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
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

export const readRecord = (base: Folder): ForkRecord | undefined => readState(base, IN_BASE.record, FORMAT);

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
