import { loadAgents } from "@paddock/agents";
import { Failure } from "@paddock/cli";
import { failureNotice } from "@paddock/store";
import type { Reply } from "./api.ts";
import type { Confine, Job } from "./job.ts";
import { diffJobs } from "./jobs/diff.ts";
import { forkJobs } from "./jobs/forks.ts";
import { launchJobs } from "./jobs/launch.ts";
import { profileJobs } from "./jobs/profiles.ts";
import { projectJobs } from "./jobs/projects.ts";
import { runJobs } from "./jobs/runs.ts";
import { snapshotJobs } from "./jobs/snapshots.ts";
import type { Order } from "./pool.ts";
import { ticketsWith } from "./tickets.ts";

const JOBS = new Map<string, Job>(
  [diffJobs, forkJobs, launchJobs, profileJobs, projectJobs, runJobs, snapshotJobs].flat(),
);

const NEED_RECIPES = new Set<string>([...launchJobs, ...profileJobs].map(([name]) => name));

async function carryOut({ name, body, key, here }: Order, confine: Confine): Promise<Reply> {
  try {
    const job = JOBS.get(name);
    if (!job) throw new Failure(name, "no such request");
    // A broken recipe concerns only the jobs that use recipes. Elsewhere it leaves out a warning at most.
    await loadAgents().catch((error) => (NEED_RECIPES.has(name) ? Promise.reject(error) : undefined));
    return { result: await job(JSON.parse(body), { ...confine, here, tickets: ticketsWith(key) }) };
  } catch (error) {
    return { problem: failureNotice(error) };
  }
}

/** Does the server's jobs, one at a time, until the server has gone. */
export function work(confine: Confine): void {
  process.on("message", async (order: Order) => {
    process.send?.(JSON.stringify(await carryOut(order, confine)), () => {});
  });
}
