import { Failure, formatSize } from "@paddock/cli";
import {
  findSnapshot,
  interruptedNotices,
  listSnapshots,
  named,
  type Place,
  readSnapshot,
  restoredNotices,
  restoreSnapshot,
} from "@paddock/store";
import { compareFolders, inWalkOrder } from "@paddock/tree";
import * as v from "valibot";
import type { Restore } from "../api.ts";
import { type Context, job, text } from "../job.ts";
import { kindOf, listing, nameOf, unreadableNotes } from "./changes.ts";
import { placeOf } from "./projects.ts";

const KINDS = { create: "added", remove: "deleted", replace: "modified", adjust: "modified" } as const;

/** A whole name, since `latest` and an age would mean another snapshot by the time that the user has agreed. */
const snapshotName = v.pipe(text, v.regex(/^\d{4}[\w.-]+$/));
/** A restore refuses any path that the snapshot lacks. */
const pathInSnapshot = v.pipe(
  text,
  v.check((path) => path.split("/").every((name) => !["", ".", ".."].includes(name))),
);
const RESTORE = { project: text, snapshot: snapshotName, keys: v.array(pathInSnapshot) };

async function restore({ project, snapshot, keys }: Restore, { tickets }: Context, dryRun: boolean) {
  const place = placeOf(tickets.read("project", project));
  const restored = await restoreSnapshot(place, { when: snapshot, paths: keys, dryRun });
  return { ...restored, notes: restoredNotices(place, restored, keys, dryRun) };
}

const between = (place: Place, from: string, to: string) =>
  readSnapshot(place, from, (old) => readSnapshot(place, to, (fresh) => compareFolders(old, fresh)));

export const snapshotJobs = [
  job("timeline", { project: text }, async ({ project }, { tickets }) => {
    const place = placeOf(tickets.read("project", project));
    const { snapshots, size, interrupted } = await listSnapshots(place);
    return { snapshots, size: formatSize(size), notes: interruptedNotices(place, interrupted) };
  }),

  job("beforeWipe", { project: text }, ({ project }, { tickets }) =>
    findSnapshot(placeOf(tickets.read("project", project)), "before-wipe").then(
      ({ name }) => name,
      (error) => (error instanceof Failure && error.subject === "before-wipe" ? null : Promise.reject(error)),
    ),
  ),

  job(
    "snapshotChanges",
    { project: text, from: v.nullable(snapshotName), to: snapshotName },
    async (input, context) => {
      const { from, to } = input;
      const of = { project: context.tickets.read("project", input.project), from, to };
      if (from !== null) {
        const { changes, unreadable } = await between(placeOf(of.project), from, to);
        const files = changes.map((change) => ({ key: change.path, kind: kindOf(change) }));
        files.sort((a, b) => inWalkOrder(a.key, b.key));
        return listing(context.tickets, of, files, unreadableNotes(unreadable));
      }
      // The plan of a restore knows what snapshots leave out, which a plain comparison would show as new.
      const { steps, notes } = await restore({ project: input.project, snapshot: to, keys: [] }, context, true);
      const files = steps.flatMap(({ path, action, isFolder }) => (isFolder ? [] : { key: path, kind: KINDS[action] }));
      const isGits = (path: string) => Number(/(^|\/)\.git\//.test(path));
      files.sort((a, b) => isGits(a.key) - isGits(b.key) || inWalkOrder(a.key, b.key));
      return listing(context.tickets, of, files, notes.slice(1));
    },
  ),

  job("restorePlan", RESTORE, async (input, context) => {
    const { steps, notes } = await restore(input, context, true);
    const counts: Record<string, number> = {};
    for (const { action } of steps) counts[action] = (counts[action] ?? 0) + 1;
    const lost = steps.filter(({ action, isFolder }) => action === "replace" || (action === "remove" && !isFolder));
    return { counts, lost: named(lost.map(({ path }) => nameOf(path))), notes: notes.slice(1) };
  }),

  job("restore", RESTORE, async (input, context) => {
    const { left, notes, undo = null } = await restore(input, context, false);
    return { isWhole: left.length === 0, notes, undo };
  }),
];
