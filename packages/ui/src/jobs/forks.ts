import { basename } from "node:path";
import { count, Failure } from "@paddock/cli";
import {
  applyToSource,
  describeWork,
  type Fork,
  type Found,
  findChanges,
  Kept,
  lookAt,
  occupants,
  openFork,
  removeFork,
  requireIdle,
  stateOf,
  workIn,
} from "@paddock/forks";
import type { Outcome } from "@paddock/patch";
import { runUnasked } from "@paddock/planted";
import { failureNotice, named } from "@paddock/store";
import type { BytePath } from "@paddock/sys";
import type { Change } from "@paddock/tree";
import * as v from "valibot";
import type { Note, Report } from "../api.ts";
import { flag, job, shortPath, text } from "../job.ts";
import { stampOf } from "../tickets.ts";
import { kindOf, listing, nameOf, stampInList, stampOfChange, unreadableNotes, withFork } from "./changes.ts";

const GLANCE = 50;

const noteOn = (line: string, details: string[]): Note[] => (details.length > 0 ? [[line, ...named(details)]] : []);

const leftOutNotes = ({ ignored, withheld, reverted, unreadable }: Found): Note[] => [
  ...unreadableNotes(unreadable),
  ...noteOn("left out, because git ignores them", ignored.map(nameOf)),
  ...noteOn("left out, because git could run code from them", withheld.map(nameOf)),
  ...noteOn("applied before, and no longer in the project", reverted.map(nameOf)),
];

const changedSince = (fork: Fork, paths: BytePath[]): Failure =>
  new Failure(
    basename(fork.path),
    "has changed since it was shown, so nothing was applied",
    ["review it again; these differ:", ...named(paths.map(nameOf))].join("\n"),
  );

function outcomeNotes(fork: Fork, outcomes: Outcome[]): Note[] {
  const marked = outcomes.filter(({ result }) => result === "marked").map(({ change }) => nameOf(change.path));
  const left = outcomes.flatMap((one) => (one.result === "left" ? [`${nameOf(one.change.path)}: ${one.reason}`] : []));
  return [
    [`applied ${count(outcomes.length - left.length, "file")} to ${shortPath(fork.source)}`],
    ...noteOn("these have conflicts; look for the <<<<<<< markers", marked),
    ...noteOn("these were not applied, and yours are as they were", left),
  ];
}

function applyReviewed(fork: Fork, all: boolean, reviewed: Map<BytePath, string>, isEverything: boolean): Report {
  const found = findChanges(fork, { all, within: isEverything ? undefined : [...reviewed.keys()] });
  const chosen = found.changes.filter(({ path }) => isEverything || reviewed.has(path));
  function check(changes: readonly Change[]): void {
    const now = new Map(changes.map((change) => [change.path, stampOfChange(change)]));
    const paths = [...new Set([...reviewed.keys(), ...now.keys()])];
    const differing = paths.filter((path) => now.get(path) !== reviewed.get(path));
    if (differing.length > 0) throw changedSince(fork, differing);
  }
  let done: Outcome[] = [];
  const notes = isEverything ? unreadableNotes(found.unreadable) : [];
  try {
    applyToSource(fork, { ...found, changes: chosen }, { check, report: (outcomes) => (done = outcomes) });
  } catch (error) {
    if (done.length === 0) throw error;
    notes.push(failureNotice(error));
  }
  const isWhole = notes.length === 0 && done.every(({ result }) => result === "applied");
  return { isWhole, notes: [...outcomeNotes(fork, done), ...notes] };
}

/** What would go with a fork. It refuses one that is in use, and keeps it claimed until it is closed. */
async function lossWith(fork: Fork) {
  try {
    requireIdle(fork, new Set([process.pid]), false);
  } catch (error) {
    if (!(error instanceof Kept)) throw error;
    throw new Failure(basename(fork.path), error.problem, "end what runs there, or leave its folder, then try again");
  }
  const work = await workIn(fork);
  const lost = describeWork(work);
  const changes = work.changes.map((change) => [change.path, stampOfChange(change)]);
  return { lost, stamp: stampOf([fork.record.created, lost, changes, work.ignored]) };
}

export const forkJobs = [
  job("forkState", { fork: text }, async ({ fork }, { tickets }) => {
    const listed = await lookAt(openFork(tickets.read("fork", fork)), occupants());
    return { state: stateOf(listed), work: describeWork(listed.work) };
  }),

  job("forkChanges", { fork: text, all: flag, isGlance: flag }, ({ fork, all, isGlance }, { tickets }) =>
    withFork(tickets.read("fork", fork), (fork) => {
      const found = isGlance ? undefined : findChanges(fork, { all });
      const changes = found?.changes ?? findChanges(fork, { all, most: GLANCE }).changes;
      const unasked = new Set(runUnasked(fork.source, changes));
      const files = changes.map((change) => ({
        key: change.path,
        kind: kindOf(change),
        ...(found && { stamp: stampInList(change) }),
        ...(unasked.has(change.path) && { runsItself: true }),
      }));
      return listing(tickets, { fork: fork.path, all }, files, found ? leftOutNotes(found) : []);
    }),
  ),

  job(
    "apply",
    { comparison: text, reviewed: v.array(v.tuple([text, text])), isEverything: flag },
    ({ comparison, reviewed, isEverything }, { tickets }) => {
      const of = tickets.read("comparison", comparison);
      if (!("fork" in of)) throw new Failure("", "only a fork can be applied");
      return withFork(of.fork, (fork) =>
        fork.inTurn(() => applyReviewed(fork, of.all, new Map(reviewed), isEverything)),
      );
    },
  ),

  job("loss", { fork: text }, ({ fork }, { tickets }) => withFork(tickets.read("fork", fork), lossWith)),

  job("discard", { fork: text, stamp: text }, ({ fork, stamp }, { tickets }) =>
    withFork(tickets.read("fork", fork), async (fork) => {
      if ((await lossWith(fork)).stamp !== stamp)
        throw new Failure(basename(fork.path), "has changed since you were asked, so it is kept", "look at it again");
      removeFork(fork);
      return null;
    }),
  ),
];
