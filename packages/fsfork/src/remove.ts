import { count, type ExitStatus, nearPath, notice, print, printable, report } from "@paddock/cli";
import {
  clearLoneBases,
  Kept,
  listForks,
  openFork,
  removeFork,
  requireDisposable,
  typedForkPath,
} from "@paddock/forks";

export async function remove(operands: string[], force: boolean): Promise<ExitStatus> {
  let status = 0;
  // What a name means can change with each fork that goes.
  for (const path of operands.map(typedForkPath)) {
    try {
      const fork = openFork(path);
      await requireDisposable(fork, force);
      removeFork(fork);
    } catch (error) {
      report(error);
      status = 1;
    }
  }
  return status;
}

/** Prints the path of each fork and lone base that goes. */
export async function prune(source: string, olderThan: number | undefined, dryRun: boolean): Promise<ExitStatus> {
  let [status, gone] = [0, 0];
  const onError = (error: unknown) => {
    if (error instanceof Kept) return notice(`kept ${error.subject}: it ${error.problem}`);
    report(error);
    status = 1;
  };
  const show = (path: string) => {
    gone++;
    print(`${printable(path)}\n`);
  };
  for (const fork of listForks(source, onError)) {
    if (olderThan !== undefined && Date.now() - fork.created.getTime() < olderThan) continue;
    const path = nearPath(fork.path);
    try {
      await requireDisposable(fork);
      if (!dryRun) removeFork(fork);
    } catch (error) {
      onError(error);
      continue;
    } finally {
      fork.close();
    }
    show(path);
  }
  for (const base of clearLoneBases(source, dryRun, report)) show(nearPath(base));
  notice(gone === 0 ? "nothing to prune" : `${dryRun ? "would remove" : "removed"} ${count(gone, "fork")}`);
  return status;
}
