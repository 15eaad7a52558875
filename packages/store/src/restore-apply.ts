import { type Progress, toFailure } from "@paddock/cli";
import { type BytePath, closeLater, type Folder, hasCode, isFile, isFolder, parentPath, unless } from "@paddock/sys";
import { ifReadable } from "./contents.ts";
import type { Entry } from "./manifest.ts";
import { restoreInBulk } from "./restore-bulk.ts";
import type { Left, Plan, Step } from "./restore-plan.ts";
import { carryOut, type Ends, Refusal } from "./restore-steps.ts";
import { CANNOT_WRITE } from "./store.ts";

const MOST_CLOSING = 64;
/** The room of a larger file may be needed at once. */
const LARGEST_CLOSED_LATER = 2 ** 20;

/** Opens the file that a step does away with, so that the waits for many such files' blocks to be freed can overlap. */
function holdOld(target: Folder, { action, path }: Step): number | undefined {
  const stat = action === "replace" || action === "remove" ? target.stat(path) : undefined;
  const isWorthIt = stat && isFile(stat) && stat.blocks > 0 && stat.size <= LARGEST_CLOSED_LATER;
  return isWorthIt ? ifReadable(() => target.openFile(path).fd) : undefined;
}

/** Carries out a plan. Each path changes whole or not at all, and one that fails does not stop the rest. */
export async function applyPlan(ends: Ends, plan: Plan, progress?: Progress): Promise<{ done: Step[]; left: Left[] }> {
  const { target, wanted } = ends;
  const [done, left] = [[] as Step[], [...plan.left]];
  const sizeOf = ({ action, path }: Step) => (action === "adjust" ? 0 : (wanted.get(path)?.size ?? 0));
  const total = plan.steps.reduce((sum, step) => sum + sizeOf(step), 0);
  let bytes = 0;
  const onBytes = (count: number) => {
    bytes += count;
    progress?.(bytes, total);
  };
  function tryAt(path: BytePath, action: () => void): void {
    try {
      action();
    } catch (error) {
      if (error instanceof Refusal) left.push({ path, reason: error.reason });
      else if (hasCode(error, ...CANNOT_WRITE) || !(error as NodeJS.ErrnoException).code) throw error;
      else left.push({ path, reason: "failed", problem: toFailure(error).problem });
    }
  }

  const unlocked = new Map<BytePath, number>();
  let lastUnlocked: BytePath | undefined;
  function unlock(folder: BytePath): void {
    if (folder === lastUnlocked) return;
    lastUnlocked = folder;
    const stat = target.stat(folder);
    if (!stat || !isFolder(stat) || stat.mode & 0o200) return;
    target.chmod(folder, stat.mode | 0o200);
    unlocked.set(folder, stat.mode);
  }
  const closing: Promise<unknown>[] = [];
  function take(step: Step): void {
    if (step.action !== "adjust") unlock(parentPath(step.path));
    const old = holdOld(target, step);
    try {
      if (carryOut(ends, step, onBytes)) done.push(step);
    } finally {
      if (old !== undefined) closing.push(closeLater(old));
    }
  }
  async function takeAll(steps: Step[]): Promise<void> {
    for (const step of steps) {
      // A network disk keeps a hidden name for a file that is still open, and its folder could not be removed.
      if (closing.length > (step.isFolder ? 0 : MOST_CLOSING)) await Promise.all(closing.splice(0));
      tryAt(step.path, () => take(step));
    }
    await Promise.all(closing.splice(0));
  }
  try {
    // Removals make room, and free the names that a disk which ignores case would find taken.
    await takeAll(plan.steps.filter(({ action }) => action === "remove"));
    const inBulk = await restoreInBulk(ends, plan.steps, onBytes);
    for (const step of inBulk) done.push(step);
    await takeAll(plan.steps.filter((step) => step.action !== "remove" && !inBulk.has(step)));
  } finally {
    for (const [folder, mode] of unlocked) {
      ifReadable(() => isFolder(target.stat(folder) ?? { mode: 0 }) && target.chmod(folder, mode));
    }
  }

  for (const path of plan.folders.toReversed()) {
    tryAt(path, () => {
      const [entry, stat] = [wanted.get(path) as Entry, target.stat(path)];
      if (!stat || !isFolder(stat)) return;
      // Only its owner can set a folder's time, which is too little to fail for.
      if (stat.mtime !== entry.mtime) unless(["EPERM"], () => target.setTime(path, entry));
      if (stat.mode !== entry.mode) target.chmod(path, entry.mode);
    });
  }
  return { done, left };
}
