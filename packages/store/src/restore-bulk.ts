import type { Progress } from "@paddock/cli";
import { type BytePath, childPath, type Folder, isWithin, parentPath, removeTree } from "@paddock/sys";
import { type Copied, copyTree } from "@paddock/tree";
import { tryLockFolder } from "./catalog.ts";
import type { Entry } from "./manifest.ts";
import { stageName } from "./names.ts";
import type { Step } from "./restore-plan.ts";
import { type Ends, SET_ID } from "./restore-steps.ts";
import { writingAhead } from "./write-ahead.ts";

/** Less than both of these is restored sooner one by one. */
const FEWEST_STEPS = 200;
const FEWEST_BYTES = 2 ** 24;

/** The steps that bring back what is missing, by the nearest folder above that is not. */
function missingByFolder(steps: Step[]): Map<BytePath, Step[]> {
  const groups = new Map<BytePath, Step[]>();
  let top: BytePath | undefined;
  for (const step of steps) {
    if (step.action !== "create" || step.path === "") continue;
    if (top === undefined || !isWithin(step.path, top)) top = step.path;
    groups.get(parentPath(top))?.push(step) ?? groups.set(parentPath(top), [step]);
  }
  return groups;
}

const isAsRecorded = (copy: Copied, { mode, mtime, digest }: Entry): boolean =>
  (digest === copy.digest || !digest) && mode === copy.mode && mtime === copy.mtime && (mode & SET_ID) === 0;

/** Copies and checks what `steps` make below `folder`. Returns the paths, from there, that the stage is left without. */
async function fill(stage: Folder, { from, wanted }: Ends, folder: BytePath, steps: Step[], progress?: Progress) {
  function* entries(): Generator<[BytePath, Entry]> {
    for (const { path } of steps) yield [path.slice(folder ? folder.length + 1 : 0), wanted.get(path) as Entry];
  }
  const wrong: BytePath[] = [];
  function onCopied(copy: Copied): void {
    if (!isAsRecorded(copy, wanted.get(childPath(folder, copy.path)) as Entry)) wrong.push(copy.path);
  }
  const originals = from.openFolder(folder);
  try {
    // By descriptor: whoever works in the target could put a link in the way of a path.
    const ends = { from: `/dev/fd/${originals.fd}`, to: `/dev/fd/${stage.fd}` };
    const { skipped } = await writingAhead(ends.to, progress, (progress) =>
      copyTree(entries(), { ...ends, digest: true, onCopied, progress }),
    );
    for (const path of wrong) stage.unlink(path);
    return new Set([...wrong, ...skipped.map(({ path }) => path)].map((path) => childPath(folder, path)));
  } finally {
    originals.close();
  }
}

/** Brings back what is missing in one folder: all is copied to a hidden stage there, checked, and then moved out. */
async function restoreIn(ends: Ends, folder: BytePath, steps: Step[], done: Set<Step>, progress?: Progress) {
  const name = stageName();
  const place = ends.target.openFolder(folder);
  let stage: Folder | undefined;
  try {
    place.mkdir(name, 0o700);
    stage = place.openFolder(name);
    // The lock keeps another restore from taking it for the remains of one that was killed.
    if (!tryLockFolder(stage, "exclusive")) return;
    const lacking = await fill(stage, ends, folder, steps, progress);
    let isMoved = false;
    for (const step of steps) {
      if (lacking.has(step.path)) continue;
      if (parentPath(step.path) === folder) {
        const top = step.path.slice(folder ? folder.length + 1 : 0);
        isMoved = !place.stat(top);
        if (isMoved) stage.rename(top, place, top);
      }
      if (isMoved) done.add(step);
    }
  } finally {
    try {
      removeTree(place, name);
    } finally {
      stage?.close();
      place.close();
    }
  }
}

/**
 * Takes those of `steps` that bring back much at once, with the threads and clones of a copy, and returns them.
 * It overwrites nothing. Whatever is at all out of the ordinary is left to be done one by one, which names the trouble.
 */
export async function restoreInBulk(ends: Ends, steps: Step[], onBytes: (count: number) => void): Promise<Set<Step>> {
  const done = new Set<Step>();
  for (const [folder, group] of missingByFolder(steps)) {
    const bytes = group.reduce((sum, { path }) => sum + (ends.wanted.get(path) as Entry).size, 0);
    if (group.length < FEWEST_STEPS && bytes < FEWEST_BYTES) continue;
    let told = 0;
    const progress = (copied: number) => {
      onBytes(copied - told);
      told = copied;
    };
    await restoreIn(ends, folder, group, done, progress).catch((error) => {
      onBytes(-told);
      if (!error.code) throw error;
    });
  }
  return done;
}
