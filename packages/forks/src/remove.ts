import { existsSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { nearPath } from "@paddock/cli";
import { type Folder, MISSING, removeTree, unless } from "@paddock/sys";
import { isAnchored } from "./anchor.ts";
import { forgetElsewhere } from "./elsewhere.ts";
import type { Fork } from "./fork.ts";
import { Kept, requireIdle, requireNoWork } from "./guard.ts";
import { baseOf, IN_BASE } from "./layout.ts";
import { forkPathsOf, isForkOf } from "./list.ts";
import { findRenamed, readRecord } from "./record.ts";
import { isUnfinished, removeBase, withLoneBase } from "./remains.ts";
import { workIn } from "./work.ts";

/** Removes a fork and its base, whatever they hold. The fork goes from sight in one step. */
export function removeFork(fork: Fork): void {
  const base = fork.baseFolder;
  // A patch that is being applied ends first. Closing the fork ends the turn.
  unless(MISSING, () => fork.takeTurn());
  fork.root.chmod("", 0o700);
  removeTree(base, IN_BASE.tree);
  renameSync(fork.path, join(fork.base, IN_BASE.tree));
  removeBase(base);
  forgetElsewhere(fork.path);
  fork.close();
}

/** Throws `Kept` unless the fork is idle and the source lacks nothing of it. It stays claimed until it is closed. */
export async function requireDisposable(fork: Fork, force = false): Promise<void> {
  requireIdle(fork, new Set([process.pid]), force);
  if (!force) requireNoWork(fork, await workIn(fork));
}

function movedAlone(forkPath: string, base: Folder): Kept | undefined {
  const renamed = findRenamed(forkPath, readRecord(base)?.identity);
  if (renamed) {
    const problem = `is the base of the fork that is now ${nearPath(renamed)}`;
    return new Kept(nearPath(base.path), problem, `rename it to ${basename(baseOf(renamed))}`);
  }
  const nextStep = "put it beside that fork as .NAME.base; it is pruned once the fork is deleted";
  return isAnchored(base) ? new Kept(nearPath(base.path), "is the base of a fork that was moved", nextStep) : undefined;
}

/** Removes, or with `dryRun` only finds, the bases of a source whose forks are gone. Returns their paths. */
export function clearLoneBases(source: string, dryRun: boolean, onKept: (kept: Kept) => void): string[] {
  return forkPathsOf(source).flatMap((path) => {
    if (!dryRun && !existsSync(baseOf(path)) && existsSync(dirname(path))) forgetElsewhere(path);
    const cleared = withLoneBase(path, (base) => {
      if (!isUnfinished(base)) {
        if (!isForkOf(source, path)) return false;
        const kept = movedAlone(path, base);
        if (kept) return void onKept(kept);
      }
      if (!dryRun) removeBase(base);
      return true;
    });
    return cleared ? [baseOf(path)] : [];
  });
}
