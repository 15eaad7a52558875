import { closeSync, existsSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { profilesFolder } from "@paddock/agents";
import { allowOperands, type Ending, nearPath, notice, OWN_FAILURE, someOf, t, takeAll, tell } from "@paddock/cli";
import { findRepository } from "@paddock/gitdir";
import {
  allRecords,
  changesIn,
  hasStrayWriter,
  isAttended,
  joinAttendance,
  type Share,
  statePath,
  WHOLE_SHARE,
  withList,
} from "@paddock/machines";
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
import { type BytePath, Folder, isFile, isWithin, MISSING, type Stat, toText, unless } from "@paddock/sys";
import type { Handler } from "../handler.ts";
import type { accept as table } from "./commands.ts";
import { checkUnattended, newsOf, sharedState } from "./unattended.ts";

/** A share of a fork names the fork's history. */
export type Watched = Share & { history?: string };

type Step = () => unknown;

function tellOf(result: SetAside | undefined, wasInterrupted = false): boolean {
  if (result) tell(setAsideNotices(result, "vmctl accept", wasInterrupted));
  return !result?.failures.length;
}

/** Comes before anything that believes what a project's folders say. */
export async function settleInterrupted(): Promise<void> {
  for (const result of await settleAbandoned(sharedState())) tellOf(result, true);
}

function tellNews(source: string): void {
  const lines = unless(MISSING, () => readFileSync(newsOf(source), "utf8"))?.split("\n") ?? [];
  for (const line of lines.filter((one) => one.endsWith('"failures":[]}'))) tellOf(JSON.parse(line));
  if (lines.length > 0) rmSync(newsOf(source), { force: true });
}

/** Checks the paths in a share's list. False where something is still in force. */
async function settleListed(source: string, changed: readonly BytePath[]): Promise<boolean> {
  tellNews(source);
  return changed.length === 0 || tellOf(await settleLate(sharedState(), source, changed));
}

export const settleUnattended = (source: string): Promise<void> =>
  withList(source, async (begin) => {
    if (isAttended(source)) return;
    await settleInterrupted();
    // This comes first, so that no change falls between the check and the list.
    const goesOn = await hasStrayWriter(source);
    const changed = changesIn(source);
    if (await settleListed(source, changed)) begin(goesOn && changed.includes(WHOLE_SHARE));
  });

/** Scans a share, and replaces each hard link to a file outside it by a copy. */
function scanAndSeparate({ source, guestLocal }: Share): Scan {
  return Folder.with(source, (root) => {
    const shared = new Map<BytePath, Stat>();
    const isSeen = (path: BytePath) => !guestLocal.some((local) => toText(path).startsWith(`${local}/`));
    const scan = scanFolder(root, {
      onEntry: (path, stat) => void (isFile(stat) && stat.links > 1 && isSeen(path) && shared.set(path, stat)),
    });
    const linked = linkedOutside(shared);
    const named = [...linked.keys()].filter((path) => !isLinkedForSpace(path)).map(toText);
    if (named.length > 0)
      notice(t`replacing hard links by copies, so that nothing outside ${source} changes: ${someOf(named)}`);
    for (const [path, stat] of linked) separate(root, path, stat);
    return scan;
  });
}

/** Records a share, and returns the step that checks it. */
function record(share: Watched, resumes: boolean): Step {
  const { source: path, history } = share;
  const state = sharedState();
  const disarm = watch({ path, isFolder: true, isFork: history !== undefined, history }, scanAndSeparate(share), {
    state,
    home: homedir(),
    env: process.env,
    repository: history ? undefined : findRepository(path),
    unwatched: [state, statePath()],
    keepsRecord: history === undefined,
    resumes,
  });
  return async () => tellOf(await disarm());
}

/** For a share that the guest keeps afterwards. Returns the steps that end its attendance. */
function beginAttending(share: Share, isAfresh: boolean): Promise<Step[]> {
  const { source } = share;
  return withList(source, async (begin) => {
    const changed = isAfresh || isAttended(source) ? [] : changesIn(source);
    await settleListed(source, changed);
    // What still runs in the guest could plant again, and have that recorded as the user's own.
    const check = record(share, changed.includes(WHOLE_SHARE));
    // It stays so if this process is killed.
    begin(true);
    const attendance = joinAttendance(source);
    const leave = () =>
      withList(source, async (begin) => {
        closeSync(attendance);
        if (!isAttended(source)) begin(await hasStrayWriter(source));
      });
    // In this order, no change falls between the check and the list.
    return [leave, check];
  });
}

/** A profile is the agent's to change, whichever command meets it among the shares. */
const isWatched = ({ isReadOnly, source }: Share): boolean =>
  !isReadOnly && existsSync(source) && !isWithin(source, profilesFolder());

/**
 * Runs a job in a guest, and then sets aside what it left in the writable shares that would run by itself.
 * With `isAfresh`, all that they hold now counts as the user's own.
 */
export async function attend(shares: readonly Watched[], job: () => Promise<Ending>, isAfresh = false) {
  const afterwards: Step[] = [];
  let ending: Ending;
  try {
    for (const share of shares.filter(isWatched)) {
      afterwards.push(
        ...(share.history === undefined ? await beginAttending(share, isAfresh) : [record(share, false)]),
      );
    }
    ending = await job();
  } finally {
    if (!(await takeAll(afterwards))) ending = { code: OWN_FAILURE };
  }
  return ending;
}

/** For a job of vmctl's own, which may run the guest's programs or give it a folder. */
export async function attendChore(shares: readonly Share[], job: () => Promise<void>, isAfresh = false) {
  await settleInterrupted();
  await attend(shares, () => job().then(() => ({ code: 0 })), isAfresh);
}

export const acceptNamed: Handler<typeof table> = async ({ ask }, { operands }) => {
  allowOperands(operands, 1);
  const name = operands[0] ?? (await ask.text(t`Under what name was it set aside?`, t`give the name`));
  const shares = allRecords().flatMap((record) => record.shares);
  await checkUnattended({ shares });
  const { root, paths } = accept(sharedState(), name);
  // Otherwise the next check could set it aside again.
  await attendChore(shares.filter(({ source }) => source === root).slice(0, 1), async () => {}, true);
  notice(t`put back in ${nearPath(root)}: ${someOf(paths.map(toText))}`);
  return 0;
};
