import { type ExitStatus, report } from "@paddock/cli";
import { INTERRUPTED } from "../questions.ts";

/** Does a job for each item in turn. One failure does not keep the rest from theirs. */
export async function forEach<T>(items: readonly T[], job: (item: T) => Promise<unknown>): Promise<ExitStatus> {
  if (items.length === 1) return job(items[0] as T).then(() => 0);
  let status = 0;
  for (const item of items) {
    const failure = await job(item).then(() => undefined, report);
    if (failure?.status === INTERRUPTED) return INTERRUPTED;
    if (failure) status = 1;
  }
  return status;
}
