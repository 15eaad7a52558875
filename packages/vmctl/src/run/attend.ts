import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { allowOperands, type Ending, nearPath, notice, OWN_FAILURE, someOf, t, takeAll, tell } from "@paddock/cli";
import { findRepository } from "@paddock/gitdir";
import { noteChangesFromNow, type Share, statePath, stopNotingChanges } from "@paddock/machines";
import {
  accept,
  isLinkedForSpace,
  linkedOutside,
  type Scan,
  type SetAside,
  scanFolder,
  separate,
  setAsideNotices,
  settleAbandoned,
  settleLate,
  watch,
} from "@paddock/planted";
import { type BytePath, Folder, isFile, resolveLinks, type Stat, toText, userPath } from "@paddock/sys";
import type { Handler } from "../handler.ts";
import type { accept as table } from "./commands.ts";

/** Shared with confine, so that runs of both in one folder are checked together. */
export const sharedState = (): string => resolveLinks(userPath("STATE", "confine")).path;

/** A share of a fork names the fork's history. */
export type Watched = Share & { history?: string };

function tellOf(result: SetAside | undefined, wasInterrupted = false): boolean {
  if (result) tell(setAsideNotices(result, "vmctl accept", wasInterrupted));
  return !result?.failures.length;
}

/** Comes before anything that believes what a project's folders say. */
export async function settleInterrupted(): Promise<void> {
  for (const result of await settleAbandoned(sharedState())) tellOf(result, true);
}

export async function settleChanged(source: string, changed: readonly BytePath[]): Promise<void> {
  tellOf(await settleLate(sharedState(), source, changed));
}

/** Scans a share, and replaces each hard link to a file outside it by a copy. */
function scanAndSeparate({ source, guestLocal }: Share): Scan {
  return Folder.with(source, (root) => {
    const shared = new Map<BytePath, Stat>();
    const isSeen = (path: BytePath) => !guestLocal.some((local) => toText(path).startsWith(`${local}/`));
    const scan = scanFolder(root, {
      onFile: (path, stat) => void (isFile(stat) && stat.links > 1 && isSeen(path) && shared.set(path, stat)),
    });
    const linked = linkedOutside(shared);
    const named = [...linked.keys()].filter((path) => !isLinkedForSpace(path)).map(toText);
    if (named.length > 0)
      notice(t`replacing hard links by copies, so that nothing outside ${source} changes: ${someOf(named)}`);
    for (const [path, stat] of linked) separate(root, path, stat);
    return scan;
  });
}

/** Runs a job in a guest, and then sets aside what it left in the writable shares that would run by itself. */
export async function attend(shares: readonly Watched[], job: () => Promise<Ending>): Promise<Ending> {
  const state = sharedState();
  const afterwards: (() => unknown)[] = [];
  let ending: Ending;
  try {
    for (const share of shares.filter(({ isReadOnly, source }) => !isReadOnly && existsSync(source))) {
      const { source: path, history } = share;
      const isLasting = history === undefined;
      const disarm = watch({ path, isFolder: true, isFork: history !== undefined, history }, scanAndSeparate(share), {
        state,
        home: homedir(),
        env: process.env,
        repository: history ? undefined : findRepository(path),
        unwatched: [state, statePath()],
        keepsRecord: isLasting,
      });
      stopNotingChanges(path);
      // This comes first, so that no change falls between the check and the list.
      if (isLasting) afterwards.push(() => noteChangesFromNow(path));
      afterwards.push(async () => tellOf(await disarm()));
    }
    ending = await job();
  } finally {
    if (!(await takeAll(afterwards))) ending = { code: OWN_FAILURE };
  }
  return ending;
}

export const acceptNamed: Handler<typeof table> = async ({ ask }, { operands }) => {
  allowOperands(operands, 1);
  const name = operands[0] ?? (await ask.text(t`Under what name was it set aside?`, t`give the name`));
  const { root, paths } = accept(sharedState(), name);
  notice(t`put back in ${nearPath(root)}: ${someOf(paths.map(toText))}`);
  return 0;
};
