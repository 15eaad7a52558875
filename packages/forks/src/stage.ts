import { fstatSync } from "node:fs";
import { join } from "node:path";
import { type Progress, someOf, t } from "@paddock/cli";
import { type CopyStat, indexForCopy, type Trust } from "@paddock/gitdir";
import { type BytePath, type Folder, replaceFile, type Stat, toText } from "@paddock/sys";
import { type Copied, copyTree, type Entries, type Skipped } from "@paddock/tree";
import { copyRepositories, dotGit, recordStart, type Site } from "./history.ts";
import { IN_BASE } from "./layout.ts";
import type { RecordedRepository } from "./record.ts";
import { retarget } from "./retarget.ts";
import type { Selection } from "./select.ts";

export interface Job {
  source: Folder;
  selection: Selection;
  repositories: RecordedRepository[];
  trust: Trust;
  /** Begins the name of each pack that is made. */
  packPrefix: string;
  progress?: Progress;
}

export interface Staged {
  copied: Map<BytePath, Copied>;
  /** Files in the base that can go once the staged git folders are in place. */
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
  return parts.length > 0 ? [t`left out ${parts.join("; ")}`] : [];
}

/** Copies some of the selected entries, and every git folder, into an empty folder. The base keeps their contents. */
export async function stage(entries: Entries<Stat>, site: Site, job: Job): Promise<Staged> {
  const { source, selection, packPrefix, progress } = job;
  const keep = { packs: join(site.base.path, IN_BASE.packs), prefix: packPrefix };
  const { copied, skipped } = await copyTree(entries, { from: source.path, to: site.root.path, keep, progress });
  const outward = retarget(copied.values(), selection, site, source.path, `${packPrefix}-rewritten/0`);
  const stale = await copyRepositories(selection, job.repositories, site, job.trust);
  const notes = leftOutNote(selection.ignored, [...selection.skipped, ...skipped]);
  if (outward.length > 0) notes.push(t`tracked links still point into the source: ${someOf(outward.map(toText))}`);
  return { copied, stale, notes };
}

/** Completes the git folders, once they and the files have their final inodes and ctimes. */
export function finishRepositories(
  { root, base }: Site,
  { selection, repositories }: Job,
  copyOf: (path: BytePath) => CopyStat | undefined,
): void {
  const owner = fstatSync(root.fd);
  for (const { path, index, prefix } of selection.repositories) {
    if (!index || prefix) continue;
    const bytes = indexForCopy(index, path ? (file) => copyOf(`${path}/${file}`) : copyOf, owner);
    replaceFile(root, `${dotGit({ path })}/index`, bytes);
  }
  for (const repository of repositories) recordStart(root, base, repository);
}
