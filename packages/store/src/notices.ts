import { Failure, formatSize, type Notice, shellWord, someOf, t, toFailure } from "@paddock/cli";
import { type BytePath, toBytePath, toText, unless } from "@paddock/sys";
import type { Journal } from "./journal.ts";
import { isDefaultStore } from "./locate.ts";
import type { Pruned } from "./prune.ts";
import type { Place } from "./store.ts";
import type { Taken } from "./take.ts";
import { WIPE_KEPT_DAYS } from "./wipes.ts";

const MOST_NAMED = 20;

const REASONS: Record<string, string> = {
  unreadable: t`unreadable`,
  "too deep": t`too deep`,
  "name refused": t`name refused`,
};

export const WAITING = t`waiting for another snapshot command to finish with the store`;

export function failureNotice(error: unknown): Notice {
  const { message, nextStep } = toFailure(error);
  return [message, ...(nextStep?.split("\n") ?? [])];
}

/** One to a line, up to a screenful. */
export const named = (lines: string[]): string[] =>
  lines.length > MOST_NAMED + 1 ? [...lines.slice(0, MOST_NAMED), t`and ${lines.length - MOST_NAMED} more`] : lines;

/** A word for a shell. Bytes that are not UTF-8 have to be spelled out. */
function quoted(word: string | { path: BytePath }): string {
  if (typeof word === "string") return shellWord(word);
  const path = word.path.replace(/^-/, "./-") || ".";
  if (toBytePath(toText(path)) === path) return shellWord(toText(path));
  return `$'${path.replace(/[^\w./-]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).padStart(2, "0")}`)}'`;
}

/** A command that works on `place` when it is pasted here. */
export function commandFor(place: Place, ...words: Parameters<typeof quoted>[0][]): string {
  const here = unless(["ENOENT"], () => process.cwd());
  const source = here === place.source ? [] : ["-C", place.source];
  const store = isDefaultStore(place) ? [] : ["--to", place.store];
  return `\`${["snapshot", ...words, ...source, ...store].map(quoted).join(" ")}\``;
}

/** Paths from the top of the source, as words for `commandFor`. */
export const wordsFor = (paths: BytePath[]) => paths.map((path) => ({ path }));

export function interruptedNotices(place: Place, journal: Journal | undefined): Notice[] {
  if (!journal) return [];
  const paths = wordsFor(journal.paths);
  return [
    [t`a restore was interrupted`, t`finish it with ${commandFor(place, "restore", journal.snapshot, ...paths)}`],
  ];
}

export function prunedNotices({ excess, stuck }: Pruned): Notice[] {
  const notices = stuck.map((message): Notice => [t`cannot delete ${message}`]);
  if (excess > 0) {
    notices.push([
      t`the store takes ${formatSize(excess)} more than --max-size, which what must be kept exceeds alone`,
    ]);
  }
  return notices;
}

/** Sockets and FIFOs hold no data, so leaving them out loses nothing. */
export const unsavedIn = ({ missed }: Taken) => missed.filter(({ reason }) => reason !== "special");

/** All that the user should know of a round, apart from its path. */
export function takenNotices(place: Place, taken: Taken): Notice[] {
  const { wipe, unsteady, mended, damagedManifest } = taken;
  const notices: Notice[] = taken.unusedRules.map(({ path, problem }) => [t`${toText(path)}: ${problem}; not used`]);
  const some = (paths: BytePath[]) => someOf(paths.map(toText));
  const special = taken.missed.filter(({ reason }) => reason === "special").map(({ path }) => path);
  const unsaved = unsavedIn(taken).map(({ path, reason }) => `${toText(path)}: ${REASONS[reason] ?? reason}`);
  const verify = () => t`${commandFor(place, "verify")} names the damage in older snapshots`;
  if (taken.isNew && special.length > 0) notices.push([t`left out sockets, FIFOs and devices: ${some(special)}`]);
  if (unsteady.length > 0) notices.push([t`kept changing, and saved as last read: ${some(unsteady)}`]);
  if (mended.length > 0) notices.push([t`damaged in the snapshot before, and copied again: ${some(mended)}`, verify()]);
  if (damagedManifest) notices.push([t`${damagedManifest} is damaged, so everything was copied again`, verify()]);
  if (unsaved.length === 1) notices.push([t`1 path could not be saved:`, ...unsaved]);
  if (unsaved.length > 1) notices.push([t`${unsaved.length} paths could not be saved:`, ...named(unsaved)]);
  if (wipe) {
    const share = wipe.of === 1 ? t`${wipe.lost} of 1 file` : t`${wipe.lost} of ${wipe.of} files`;
    const loss = wipe.lost > 0 ? share : t`the repository or all files`;
    notices.push([
      t`mass deletion: ${loss} gone, emptied or newly excluded`,
      t`${wipe.before}, the last snapshot before it, is kept for ${WIPE_KEPT_DAYS} days`,
      t`go back with ${commandFor(place, "restore", wipe.when)}`,
    ]);
  }
  return [...notices, ...prunedNotices(taken.pruned), ...interruptedNotices(place, taken.interrupted)];
}

export const roundNotices = (place: Place, outcome: Taken | Failure): Notice[] =>
  outcome instanceof Failure ? [failureNotice(outcome)] : takenNotices(place, outcome);

/** Gives the notices of each round of a loop, without those that the round before gave too. */
export function loopNotices(place: Place): (outcome: Taken | Failure) => Notice[] {
  let [said, wasFailing] = [new Set<string>(), false];
  return (outcome) => {
    const notices = roundNotices(place, outcome);
    const hasFailed = outcome instanceof Failure;
    if (hasFailed) notices[0]?.push(t`no snapshot was taken; the loop goes on`);
    const news = notices.filter((lines) => hasFailed || !said.has(`${lines}`));
    if (wasFailing && !hasFailed) news.unshift([t`snapshots work again`]);
    [said, wasFailing] = [new Set(notices.map(String)), hasFailed];
    return news;
  };
}
