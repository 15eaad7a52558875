import { columns, type ExitStatus, formatAge, nearPath, notice, print, report, toJson } from "@paddock/cli";
import { describeWork, type Listed, listForks, lookAt, occupants, stateOf } from "@paddock/forks";
import { toText } from "@paddock/sys";

function toRow(listed: Listed): string[] {
  const { fork, work, inUse } = listed;
  const phrases = describeWork(work).map((phrase, at) =>
    at === 0 && work.changes.length > 0 ? phrase : `has ${phrase}`,
  );
  const state = phrases.length === 0 ? [stateOf(listed)] : inUse ? [stateOf(listed), ...phrases] : phrases;
  return [nearPath(fork.path), formatAge(Date.now() - fork.created.getTime()), state.join(", ")];
}

function toData(listed: Listed) {
  const { fork, work, inUse } = listed;
  return {
    path: fork.path,
    name: fork.name ?? null,
    source: fork.source,
    created: fork.created.toISOString(),
    state: stateOf(listed),
    inUse,
    filesNotApplied: work.changes.length,
    commits: work.commits,
    stashes: work.stashes,
    workTrees: work.workTrees,
    branches: work.branches,
    staged: work.staged.map(toText),
    ignored: work.ignored.map(toText),
    withheld: work.withheld.map(toText),
    reverted: work.reverted.map(toText),
    overwritten: work.overwritten.map(toText),
    unreadable: [...work.unreadable, ...work.damaged].map(toText),
    sourceIsGone: work.sourceIsGone,
  };
}

export async function list(source: string, asJson: boolean): Promise<ExitStatus> {
  let status = 0;
  const onError = (error: unknown) => {
    report(error);
    status = 1;
  };
  const forks = listForks(source, onError);
  const processes = forks.length > 0 ? occupants() : [];
  const rows: string[][] = [];
  const data: object[] = [];
  for (const fork of forks) {
    await lookAt(fork, processes).then(
      (listed) => (asJson ? data.push(toData(listed)) : rows.push(toRow(listed))),
      onError,
    );
  }
  if (!asJson && forks.length === 0) notice(`${source} has no forks`);
  print(asJson ? toJson(data) : columns(rows));
  return status;
}
