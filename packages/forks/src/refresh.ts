import { Failure, nearPath, type Progress } from "@paddock/cli";
import { type BytePath, isFolder, parentPath, removeTree, uniqueName } from "@paddock/sys";
import type { Tree } from "@paddock/tree";
import { openBooks } from "./changes.ts";
import { sourceDoubtfulFrom } from "./clock.ts";
import { keepContents, removeUnusedPacks } from "./contents.ts";
import type { Fork } from "./fork.ts";
import { requireIdle, requireNoWork } from "./guard.ts";
import { ownLineage } from "./in-use.ts";
import { IN_BASE } from "./layout.ts";
import { writeManifest } from "./manifest.ts";
import { identityOf, writeRecord } from "./record.ts";
import { matchFolders, moveIn } from "./refresh-move.ts";
import { planRefresh } from "./refresh-plan.ts";
import { selectFiles } from "./select.ts";
import { trustIn } from "./source.ts";
import { finishRepositories, stage } from "./stage.ts";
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
    // The name is new even after a refresh that was killed.
    const job = { source, trust, earlier: record.repositories, packPrefix: `${generation}-${uniqueName()}`, progress };
    const site = { root: fork.root, forkPath: fork.path, base };
    const staged = await fork.withScratch(async (scratch) => {
      const result = await stage({ ...site, root: scratch }, job, (add) => {
        for (const [path, stat] of plan.copy) add(path, stat, selection.blobOf(path, stat));
        return selection;
      });
      moveIn(fork, scratch, work.scan, present, plan, result);
      return result;
    });
    const files = plan.keep;
    for (const [path, file] of staged.copied) files.set(path, file);
    keepContents(site, files, staged);
    finishRepositories(site, staged, (path) => files.get(path));

    fork.record = {
      ...record,
      sourceIdentity: identityOf(source.path),
      created: new Date().toISOString(),
      ignores: selection.ignores,
      repositories: staged.repositories,
    };
    writeRecord(base, fork.record);
    const folders = matchFolders(books, plan, selection.tree, files);
    writeManifest(base, generation, {
      selected: selection.tree,
      files,
      folderAt: (path) => folders.get(path),
      doubtfulFrom,
    });

    for (const path of [IN_BASE.ledger, ...staged.stale]) removeTree(base, path);
    removeUnusedPacks(fork.packs, files);
    const removed = plan.remove.filter((path) => !isFolder(present.get(path) ?? { mode: 0 })).length;
    return { copied: staged.copied.size, removed, notes: staged.notes };
  } finally {
    endTurn();
  }
}
