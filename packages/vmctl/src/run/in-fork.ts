import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure, nearPath, notice, report, shellWord, t, withProgress } from "@paddock/cli";
import {
  createFork,
  describeWork,
  enclosingForkPath,
  type Fork,
  historyOf,
  namedForkPath,
  openFork,
  workIn,
} from "@paddock/forks";
import type { Share, State } from "@paddock/machines";
import { isWithin } from "@paddock/sys";
import type { Context } from "../context.ts";
import { unmount } from "../life/shares.ts";
import type { Watched } from "./attend.ts";
import { shareAt } from "./loans.ts";
import type { Site } from "./site.ts";

/** The fork of this name, or a new one. */
export async function forkOf(source: string, name: string | undefined): Promise<Fork> {
  const path = name === undefined ? undefined : namedForkPath(source, name);
  if (path && existsSync(path) && enclosingForkPath(path) === path) {
    const fork = openFork(path);
    if (fork.source !== source)
      throw new Failure(nearPath(path), t`is a fork of ${fork.source}`, t`choose another name`);
    return fork;
  }
  const { fork, notes } = await withProgress(t`forking`, (progress) =>
    createFork(source, { ...(name !== undefined && { name }), progress }),
  );
  notice(t`working in ${nearPath(fork.path)}, a new fork of ${fork.source}`, ...notes);
  return fork;
}

/** A fork protects nothing while the guest can write the source or the fork's base. */
export async function closeSource(context: Context, { machine }: Site, { shares }: State, source: string) {
  for (const share of shares) {
    if (share.isReadOnly || !(isWithin(source, share.source) || isWithin(share.source, source))) continue;
    await context.ask.insist(t`${machine.vm.name} can write ${share.source} itself. Unmount that?`);
    await unmount(machine, share);
  }
}

/** Both keep their paths in the guest, since git finds the history by its path. */
export function sharesOf(fork: Fork, { mount }: Site): Watched[] {
  const history = historyOf(fork);
  const guestLocal = mount?.source === fork.source ? mount.guestLocal : [];
  const own: Share = { ...shareAt(fork.path, fork.path, false), guestLocal };
  return [{ ...own, history }, ...(existsSync(history) ? [shareAt(history, history, true)] : [])];
}

/** The fork's counterpart of a folder. It lacks those that git ignores. */
export function folderIn(fork: Fork, subfolder: string): string {
  let folder = join(fork.path, subfolder);
  while (!existsSync(folder)) folder = dirname(folder);
  return folder;
}

export async function tellWork(fork: Fork, agent: string): Promise<void> {
  const path = shellWord(nearPath(fork.path));
  const where = fork.name === undefined ? `--workdir ${path}` : `-n ${shellWord(fork.name)}`;
  const resume = t`resume:   ${`vmctl run ${where} ${shellWord(agent)}`}`;
  const work = await workIn(fork).catch((error) => void report(error));
  const phrases = work ? describeWork(work) : [];
  if (work && phrases.length === 0) notice(t`${path} has nothing new`, resume, t`remove:   ${`fsfork --rm ${path}`}`);
  else if (work) {
    const steps = [t`review:   ${`fsdiff ${path}`}`, t`take:     ${`fsdiff --apply ${path}`}`, resume];
    notice(t`${path} has ${phrases.join(", ")}`, ...steps);
  }
}
