import { fstatSync } from "node:fs";
import { join } from "node:path";
import { type Progress, someOf, t } from "@paddock/cli";
import { type CopyStat, indexForCopy, type Trust } from "@paddock/gitdir";
import { type BytePath, type Folder, replaceFile, toText } from "@paddock/sys";
import { type AddEntry, type Copied, copyAsFound, type Skipped } from "@paddock/tree";
import { dropAnchor } from "./anchor.ts";
import { assignHistories, copyRepositories, dotGit, historyPath, recordStart, type Site } from "./history.ts";
import { IN_BASE } from "./layout.ts";
import type { RecordedRepository } from "./record.ts";
import { retarget } from "./retarget.ts";
import type { Selection } from "./select.ts";

export interface Job {
  source: Folder;
  trust: Trust;
  /** The repositories that the fork has so far. */
  earlier: readonly RecordedRepository[];
  /** Begins the name of each pack that is made. */
  packPrefix: string;
  progress?: Progress;
}

export interface Staged {
  selection: Selection;
  repositories: RecordedRepository[];
  packPrefix: string;
  copied: Map<BytePath, Copied>;
  /** Files and folders in the base that can go once the staged git folders are in place. */
  stale: BytePath[];
  /** Lines for the user. */
  notes: string[];
}

const LEFT_OUT = { special: t`not a regular file`, unreadable: t`unreadable`, vanished: t`vanished` };

function leftOutNote(ignored: BytePath[], skipped: Skipped[]): string[] {
  const groups = Object.entries(LEFT_OUT).map(
    ([reason, label]) => [label, skipped.filter((entry) => entry.reason === reason).map(({ path }) => path)] as const,
  );
  const parts = [["ignored", ignored] as const, ...groups]
    .filter(([, paths]) => paths.length > 0)
    .map(([label, paths]) => `${someOf(paths.map(toText))} (${label})`);
  if (ignored.length > 0) parts.push(t`.worktreeinclude can ask for ignored files`);
  return parts.length > 0 ? [t`left out ${parts.join("; ")}`] : [];
}

/** Copies the entries that `select` adds, and every git folder of its selection, into an empty folder. */
export async function stage(site: Site, job: Job, select: (add: AddEntry) => Selection): Promise<Staged> {
  const { source, earlier, packPrefix, progress } = job;
  const keep = { packs: join(site.base.path, IN_BASE.packs), prefix: packPrefix };
  let found!: Pick<Staged, "selection" | "repositories" | "stale">;
  const { copied, skipped } = await copyAsFound(
    { from: source.path, to: site.root.path, keep, progress },
    async (add) => {
      const selection = select(add);
      const repositories = assignHistories(selection, earlier);
      const dropped = earlier.filter(({ path }) => !repositories.some((kept) => kept.path === path));
      const stale = await copyRepositories(selection, repositories, site, job.trust);
      found = { selection, repositories, stale: [...stale, ...dropped.map(historyPath)] };
    },
  );
  const { selection } = found;
  const outward = retarget(copied.values(), selection, site, source.path, `${packPrefix}-rewritten/0`);
  const notes = leftOutNote(selection.ignored, [...selection.skipped, ...skipped]);
  if (outward.length > 0) notes.push(t`tracked links still point into the source: ${someOf(outward.map(toText))}`);
  return { ...found, packPrefix, copied, notes };
}

/** Completes the git folders, once they and the files have their final inodes and ctimes. */
export function finishRepositories(
  site: Site,
  { selection, repositories }: Staged,
  copyOf: (path: BytePath) => CopyStat | undefined,
): void {
  const { root, base } = site;
  const owner = fstatSync(root.fd);
  for (const { path, index, prefix } of selection.repositories) {
    if (!index || prefix) continue;
    const bytes = indexForCopy(index, path ? (file) => copyOf(`${path}/${file}`) : copyOf, owner);
    replaceFile(root, `${dotGit({ path })}/index`, bytes);
  }
  for (const repository of repositories) recordStart(root, base, repository);
  if (repositories[0]) dropAnchor(site, repositories[0]);
}
