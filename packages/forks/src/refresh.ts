import { Failure, nearPath, type Progress } from "@paddock/cli";
import { type BytePath, type Folder, isFolder, parentPath, removeTree, uniqueName } from "@paddock/sys";
import { liveVersion, PackWriter, type Tree } from "@paddock/tree";
import { openBooks } from "./changes.ts";
import { sourceDoubtfulFrom } from "./clock.ts";
import type { Fork } from "./fork.ts";
import { requireIdle, requireNoWork } from "./guard.ts";
import { assignHistories, historyPath } from "./history.ts";
import { ownLineage } from "./in-use.ts";
import { IN_BASE } from "./layout.ts";
import { type BaseEntry, writeManifest } from "./manifest.ts";
import { identityOf, writeRecord } from "./record.ts";
import { matchFolders, moveIn } from "./refresh-move.ts";
import { type Described, planRefresh, type RefreshPlan } from "./refresh-plan.ts";
import { selectFiles } from "./select.ts";
import { trustIn } from "./source.ts";
import { finishRepositories, type Job, type Staged, stage } from "./stage.ts";
import { inspect } from "./work.ts";

export interface Refreshed {
  copied: number;
  removed: number;
  notes: string[];
}

/** Whether making the fork like the source would overwrite this file of the fork. */
function isInTheWay(wanted: Tree, path: BytePath): boolean {
  for (let step = parentPath(path); step; step = parentPath(step)) {
    const theirs = wanted.get(step);
    if (theirs && !isFolder(theirs)) return true;
  }
  return wanted.has(path);
}

/** Each file and link after the refresh. Contents that the base lacks are added to it. */
function describeFiles(fork: Fork, { keep }: RefreshPlan, { packPrefix }: Job, { copied }: Staged): Tree<Described> {
  let writer: PackWriter | undefined;
  keep.forEach((file, path) => {
    if (file.pack) return;
    writer ??= new PackWriter(fork.packs, `${packPrefix}-kept/0`);
    Object.assign(file, writer.add(liveVersion(fork.root, path, file)));
  });
  writer?.close();
  for (const [path, file] of copied) keep.set(path, file);
  return keep;
}

function removeUnusedPacks(packs: Folder, entries: Tree<BaseEntry>): void {
  const used = new Set<BytePath>();
  for (const { pack } of entries.values()) used.add(pack);
  for (const folder of packs.list("")) {
    const names = packs.list(folder).map((name) => `${folder}/${name}`);
    const unused = names.filter((name) => !used.has(name));
    for (const path of unused.length === names.length ? [folder] : unused) removeTree(packs, path);
  }
}

/** Brings a fork up to its source's present state, touching only what differs. Its ignored files stay. */
export async function refreshFork(
  fork: Fork,
  { force = false, progress }: { force?: boolean; progress?: Progress } = {},
): Promise<Refreshed> {
  const { sourceFolder: source, baseFolder: base, record } = fork;
  if (!source) throw new Failure(nearPath(fork.path), `its source, ${fork.source}, is gone`);
  requireIdle(fork, ownLineage(), force);
  const endTurn = fork.takeTurn();
  try {
    const books = openBooks(fork);
    const present: Tree = new Map();
    const work = await inspect(books, present);
    for (const [path, stat] of work.scan.added) present.set(path, stat);
    const doubtfulFrom = sourceDoubtfulFrom(base, source);
    const trust = trustIn(source.path);
    const selection = selectFiles(source, record.options, trust);
    if (!force)
      requireNoWork(fork, { ...work, ignored: work.ignored.filter((path) => isInTheWay(selection.tree, path)) });

    const plan = planRefresh(books, work.scan, present, source, selection.tree);
    const generation = books.manifest.generation + 1;
    const repositories = assignHistories(selection, record.repositories);
    // The name is new even after a refresh that was killed.
    const job = { source, selection, repositories, trust, packPrefix: `${generation}-${uniqueName()}`, progress };
    const staged = await fork.withScratch(async (scratch) => {
      const result = await stage(plan.copy, { root: scratch, forkPath: fork.path, base }, job);
      moveIn(fork, scratch, work.scan, present, plan, job, result);
      return result;
    });
    const files = describeFiles(fork, plan, job, staged);
    finishRepositories({ root: fork.root, forkPath: fork.path, base }, job, (path) => files.get(path));

    fork.record = {
      ...record,
      sourceIdentity: identityOf(source.path),
      created: new Date().toISOString(),
      ignores: selection.ignores,
      repositories,
    };
    writeRecord(base, fork.record);
    const folders = matchFolders(books, plan, selection.tree, files);
    writeManifest(base, generation, {
      selected: selection.tree,
      files,
      folderAt: (path) => folders.get(path),
      doubtfulFrom,
    });

    const dropped = record.repositories.filter(({ path }) => !repositories.some((kept) => kept.path === path));
    for (const path of [IN_BASE.ledger, ...staged.stale, ...dropped.map(historyPath)]) removeTree(base, path);
    removeUnusedPacks(fork.packs, files);
    const removed = plan.remove.filter((path) => !isFolder(present.get(path) ?? { mode: 0 })).length;
    return { copied: staged.copied.size, removed, notes: staged.notes };
  } finally {
    endTurn();
  }
}
