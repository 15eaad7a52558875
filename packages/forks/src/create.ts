import { realpathSync, renameSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { Failure, nearPath, type Progress, t } from "@paddock/cli";
import { realPath } from "@paddock/gitdir";
import { type BytePath, Folder, isFolder, isWithin, type Stat } from "@paddock/sys";
import { restoreFolders } from "@paddock/tree";
import { sourceDoubtfulFrom } from "./clock.ts";
import { keepContents } from "./contents.ts";
import { rememberElsewhere } from "./elsewhere.ts";
import { enclosingForkPath, Fork } from "./fork.ts";
import { IN_BASE, namedForkPath } from "./layout.ts";
import { writeManifest } from "./manifest.ts";
import { type ForkRecord, identityOf, type SelectOptions, writeRecord } from "./record.ts";
import { removeBase } from "./remains.ts";
import { type Reserved, reserveNamed, reserveNumbered } from "./reserve.ts";
import { selectFiles } from "./select.ts";
import { shelter } from "./shelter.ts";
import { refuseBroadFolder, trustIn } from "./source.ts";
import { finishRepositories, stage } from "./stage.ts";

export interface CreateOptions extends SelectOptions {
  /** Makes `SOURCE.NAME`. With neither this nor `path`, the name is the first free number. */
  name?: string;
  path?: string;
  progress?: Progress;
}

export interface Created {
  fork: Fork;
  /** Lines for the user, such as what was left out. */
  notes: string[];
}

function reserve(source: string, { name, path: typed }: CreateOptions): Reserved {
  const wanted = typed === undefined ? namedForkPath(source, name ?? "1") : resolve(typed);
  const parent = realPath(dirname(wanted)) ?? dirname(wanted);
  const path = join(parent, basename(wanted));
  if (isWithin(path, source))
    throw new Failure(nearPath(path), t`would be inside its own source`, t`name a place outside it`);
  if (enclosingForkPath(parent))
    throw new Failure(nearPath(path), t`would be inside another fork`, t`name a place outside it: fsfork DIR FORK`);
  return typed === undefined && name === undefined ? reserveNumbered(source) : reserveNamed(source, path);
}

/** The fork is built inside its base, and moved into place last: it exists whole or not at all. */
async function build(source: Folder, { path, base }: Reserved, options: CreateOptions): Promise<Created> {
  const { noIgnore = false, include = [], progress } = options;
  const doubtfulFrom = sourceDoubtfulFrom(base, source);
  const trust = trustIn(source.path);
  const job = { source, trust, earlier: [], packPrefix: "0", progress };
  for (const name of [IN_BASE.tree, IN_BASE.packs, IN_BASE.history]) base.mkdir(name, 0o700);
  const root = base.openFolder(IN_BASE.tree);
  try {
    const site = { root, forkPath: path, base };
    const staged = await stage(site, job, (add) => selectFiles(source, { noIgnore, include }, trust, add));
    const { selection, repositories, copied, notes } = staged;
    keepContents(site, copied, staged);
    finishRepositories(site, staged, (file) => copied.get(file));
    const folders: [BytePath, Stat][] = [];
    selection.tree.forEach((stat, folder) => void (isFolder(stat) && folders.push([folder, stat])));
    restoreFolders(root, folders.slice(1));
    writeManifest(base, 0, {
      selected: selection.tree,
      files: copied,
      folderAt: (folder) => root.stat(folder),
      doubtfulFrom,
    });
    const record: ForkRecord = {
      path,
      identity: identityOf(root.path),
      source: source.path,
      sourceFromFork: relative(path, source.path),
      sourceIdentity: identityOf(source.path),
      created: new Date().toISOString(),
      options: { noIgnore, include },
      ignores: selection.ignores,
      repositories,
    };
    if (repositories.length > 0) shelter(base);
    writeRecord(base, record);
    renameSync(root.path, path);
    // A read-only folder cannot be moved to another parent, so the root gets its mode afterwards.
    restoreFolders(root, folders.slice(0, 1));
    return { fork: new Fork(path, record), notes };
  } finally {
    root.close();
  }
}

export async function createFork(folder: string, options: CreateOptions = {}): Promise<Created> {
  Folder.open(folder).close();
  const source = Folder.open(realpathSync.native(folder));
  let reserved: Reserved | undefined;
  try {
    refuseBroadFolder(source.path);
    reserved = reserve(source.path, options);
    if (dirname(reserved.path) !== dirname(source.path)) rememberElsewhere(reserved.path);
    return await build(source, reserved, options);
  } catch (error) {
    if (reserved && (reserved.base.stat(IN_BASE.tree) || !reserved.base.stat(IN_BASE.record)))
      removeBase(reserved.base);
    throw error;
  } finally {
    reserved?.base.close();
    source.close();
  }
}
